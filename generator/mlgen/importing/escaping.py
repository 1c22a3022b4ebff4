"""Words and TeX, written so that a question file takes none of them for its own markup."""

import re

from mlgen.importing.source import VALUE_END, VALUE_START

VALUE = re.compile(f"({VALUE_START}[^{VALUE_END}]*{VALUE_END})")
_WITH_A_BACKSLASH = re.compile(
    r"(?<=\S )_{3,}(?!\w)"  # a gap, which stays as it is
    r"|(?P<sign>[$*`|~]|(?<![^\W_])_|_(?![^\W_])|<(?=[A-Za-z!/]|$)|(?<!\S)#"
    rf"|\{{(?=[{{#{VALUE_START}]|$)|(?<=\{{)\{{|(?<={VALUE_END})\}}"
    r"|(?<=^)[>%]|^[-+](?= |$|-)|^=(?=[= ]*$)|^/(?=/))"
)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")
# A backslash before a square bracket would open a formula.
_WITH_A_NUMBER = re.compile(r"\\|&(?=#?\w+;)|(?<=!)\[|\[(?=\s?[xX]?\s?\]|\^)|\](?=\([^ ]*[.:]|:)")
# Students saw these words in the source too, so they are not the key's.
_KEY_WORD = r"(?i)\b(answers?|ans|solutions?|explanation|feedback|why|reason|rubric)"
_LIKE_THE_KEY = re.compile(rf"{_KEY_WORD}( ?)([:=])")


def escaped(words: str) -> str:
    """For text that may start a line. Spaces that cannot break are kept only as an indent."""
    indent = re.match(r"[ \xa0]*\xa0[ \xa0]+(?=\S)", words)
    lead, text = " " * words[:1].isspace(), " ".join(words.split())
    values = iter(VALUE.findall(text))
    text = _WITH_A_NUMBER.sub(lambda x: f"&#{ord(x[0])};", VALUE.sub(VALUE_START + VALUE_END, text))
    text = _WITH_A_BACKSLASH.sub(lambda found: "\\" * bool(found["sign"]) + found[0], text)
    text = _LIKE_THE_KEY.sub(r"\1\2\\\3", _NUMBERED.sub(r"\1\\\2", text))
    text = f"&#{ord(text[0])};{text[1:]}" if re.fullmatch(_KEY_WORD, text) else text
    text = VALUE.sub(lambda _: next(values), text)
    lead = "&nbsp;" * len(indent[0]) if indent else lead
    return lead + text + " " * bool(text and words[-1].isspace())


def tidy_tex(tex: str) -> str:
    """On one line, with no double braces of its own."""
    tex = " ".join(re.sub(r"(?<![\\\d])%.*\n", " ", tex).split())
    return re.sub(rf"(?<=\{{)(?=[{{{VALUE_START}])|(?<={VALUE_END})(?=\}})", " ", tex)


def with_placeholders(markdown: str) -> str:
    return markdown.replace(VALUE_START, "{{ ").replace(VALUE_END, " }}")
