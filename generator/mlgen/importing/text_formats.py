"""The formats in which a source holds text, each made into HTML."""

import re
from html import escape, unescape

from markdown_it import MarkdownIt

from mlgen.text.spans import ENVIRONMENT

# As MathJax finds it, which is never across paragraphs.
_INSIDE = r"(?:(?!</(?:p|div|td|li)>).){1,5000}?"
MATHS = (
    rf"\\\({_INSIDE}\\\)|\\\[{_INSIDE}\\\]|\$\${_INSIDE}\$\$"
    rf"|(?={ENVIRONMENT})\\begin(?P<environment>\{{[\w*]+\}}){_INSIDE}\\end(?P=environment)"
)
_TAGS = (
    "a|b|i|u|s|p|br|hr|em|strong|span|div|font|su[bp]|h[1-6]|[ou]l|li|pre|code|tt|img|table|t[rdh]"
    "|thead|tbody|caption|center|blockquote|small|big|del|script|style|iframe|video|audio"
)
TAG = rf"</?(?:{_TAGS})(?:\s+[\w-]+\s*=[^<>]*)?\s*/?>"
_NOT_A_TAG = re.compile(rf"(?!{TAG}|<!--)<", re.IGNORECASE)


def as_html(text: str, text_format: str) -> str:
    """Moodle's own format is HTML in which a new line counts, and `x<y` is no tag."""
    if text_format == "html":
        return text
    if text_format.startswith("plain"):
        return escape(text.strip(), quote=False).replace("\n", "<br>")
    if text_format == "markdown":
        kept = re.sub(rf"(?s)`+[^`]*`+|(?<!\\)(?:{MATHS})", _kept_from_markdown, text)
        return str(MarkdownIt("commonmark").enable("table").render(kept))
    html = _NOT_A_TAG.sub("&lt;", text.strip())
    return re.sub(r"(?s)(<pre.*?</pre>|>\s+(?=<))|\n", lambda found: found[1] or "<br>", html)


def words_of(html: str) -> str:
    return " ".join(unescape(re.sub(TAG, " ", html, flags=re.IGNORECASE)).split())


def is_written(html: str) -> bool:
    return bool(words_of(html) or re.search("<(?:img|video|audio|iframe)", html, re.IGNORECASE))


def _kept_from_markdown(found: re.Match[str]) -> str:
    return found[0] if found[0][0] == "`" else re.sub(r"[\\*_\[\]<|]", r"\\\g<0>", found[0])
