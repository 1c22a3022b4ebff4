"""A source's HTML as the Markdown of a question file."""

import re
from base64 import b64decode
from contextlib import suppress
from hashlib import sha256
from urllib.parse import quote, unquote

from bs4 import Tag
from markdownify import MarkdownConverter

from mlgen.importing.escaping import VALUE, escaped, tidy_tex, with_placeholders
from mlgen.importing.html_cleaning import cleaned
from mlgen.importing.source import NotCarriedError, SourceQuestion

# Noncharacters stand for the start and end of emphasis, until its neighbours are known.
_EMPHASIS = {"**": ("\ufdd4", "\ufdd5"), "*": ("\ufdd6", "\ufdd7")}
_BOLD = {"b", "strong", "h1", "h2", "h3", "h4", "h5", "h6"}
_ITALIC = {"i", "em", "u", "var"}
_SUFFIXES = {b"\xff\xd8": "jpg", b"GI": "gif", b"RI": "webp", b"BM": "bmp", b"\x89P": "png"}
_MOST_SPAN = 50


class Converter(MarkdownConverter):
    """Gathers the pictures that the texts show, and counts those that the export lacks."""

    def __init__(self, question: SourceQuestion) -> None:
        super().__init__(bullets="-", wrap=True, wrap_width=None)
        self._question, self.pictures, self.missing = question, dict[str, bytes](), 0

    def markdown(self, html: str) -> str:
        text = self.convert_soup(cleaned(html, self._question)) if html.strip() else ""
        for mark, (start, end) in _EMPHASIS.items():
            # Inside a word or around paragraphs, the stars would be printed.
            text = text.replace(end + start, "")
            text = re.sub(rf"(?<![\w)\]]){start}([^{end}\n]+){end}(?!\w)", rf"{mark}\1{mark}", text)
            text = text.replace(start, "").replace(end, "")
        if self._question.sets and "{{" in text:
            raise NotCarriedError("it has both random numbers and code with {{ in it")
        text = re.sub(r"(?ms)(^ *(`{3,}).*?^ *\2)| *\n(?: *\n)+", lambda x: x[1] or "\n\n", text)
        return with_placeholders(text).strip()

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escaped(text)

    def convert_tex(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return tidy_tex(str(el.get("typed", "")))

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        mark, alike = ("**", _BOLD) if el.name in _BOLD else ("*", _ITALIC)
        before, after, words = _spaced(text)
        if not words or parent_tags & {*alike, "_noformat"}:
            return text
        if el.name == "u":
            self._question.lose("underlining, which is now italics")
        return (
            f"{before}{_EMPHASIS[mark][0]}{words}{_EMPHASIS[mark][1]}{after}"
            + "  \n" * text.endswith("\n")
        )

    convert_strong = convert_i = convert_em = convert_u = convert_var = convert_b

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: set[str]) -> str:  # noqa: N802
        """A heading would start a section of the file."""
        return f"\n\n{self.convert_b(el, text.strip(), parent_tags)}\n\n"

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        sign, words = "^" if el.name == "sup" else "_", " ".join(el.text.split())
        if not words or "_noformat" in parent_tags or el.find(["tex", "sup", "sub"]):
            return f"{sign}({text})" if text.strip() else text
        if not VALUE.fullmatch(words):
            words = re.sub(r"[%$#&_{}]", r"\\\g<0>", words)
            words = re.sub(r"[^\W\d_]{2,}", r"\\text{\g<0>}", words)
        return tidy_tex(rf"\({{}}{sign}{{{words}}}\)") + " " * el.text[-1].isspace()

    convert_sub = convert_sup

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if parent_tags & {"td", "th"} and "\n" in text.strip():
            raise NotCarriedError("it has lines of code in a table")
        code = "\n".join(map(str.rstrip, text.replace("\xa0", " ").split("\n"))).strip("\n")
        fence = "`" * max([3, *(len(each) + 1 for each in re.findall("`+", code))])
        return f"\n\n{fence}\n{code}\n{fence}\n\n" if code and "pre" not in parent_tags else code

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address = str(el.get("href", "#"))
        if "_noformat" in parent_tags or address.startswith("#") or el.img or not text.strip():
            return text
        if not re.match("https?://|mailto:", address):
            self._question.lose(f"the file or page that '{el.text.strip()[:40]}' links to")
            return text
        before, after, words = _spaced(text)
        return f"{before}[{words}]({quote(address, safe='%/:?=&#@+,;')}){after}"

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address = str(el.get("src", ""))
        content = self._question.picture(address)
        if inline := re.match(r"data:image/[\w+.-]+;base64,", address):
            with suppress(ValueError):
                content = b64decode(unquote(address[inline.end() :]))
        if not content:
            return self._left_out("picture", address)
        suffix = _SUFFIXES.get(content[:2], "svg" if b"<svg" in content[:2000] else "tiff")
        name = f"picture-{sha256(content).hexdigest()[:12]}.{suffix}"
        self.pictures[name] = content
        width = re.fullmatch(r"([1-9][0-9]{0,3})(?:px)?(%?)", str(el.get("width")))
        words = escaped(re.sub(r"[\[\]]", "", str(el.get("alt", "")))).strip()
        return f"![{words}]({name})" + (f"{{width={width[1]}{width[2] or 'px'}}}" if width else "")

    def convert_video(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return self._left_out(f"embedded {el.name}", str(el.get("src", "")))

    convert_audio = convert_iframe = convert_object = convert_embed = convert_video
    convert_svg = convert_canvas = convert_select = convert_video

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        el["markdown"] = re.sub(r"(?<!\\)\|(?=[^`]*`)", r"\|", " ".join(text.split()))
        return ""

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return ""

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Markdown cannot merge cells, so a merged one is repeated in each of its places."""
        if el.table:
            raise NotCarriedError("it has a table inside a table")
        rows: list[dict[int, str]] = [{} for _ in el.find_all("tr")]
        for top, row in enumerate(el.find_all("tr")):
            for cell in row.find_all(["td", "th"]):
                left = min({*range(len(rows[top]) + 1)} - rows[top].keys())
                across, down = (_span(cell, each) for each in ("colspan", "rowspan"))
                for covered in rows[top : top + down]:
                    covered |= dict.fromkeys(
                        range(left, left + across), str(cell.get("markdown", ""))
                    )
        if not (width := max((place + 1 for row in rows for place in row), default=0)):
            return text
        lines = [" | ".join(row.get(place, "") for place in range(width)) for row in rows]
        lines.insert(1, " | ".join(["---"] * width))
        return f"\n\n{text.strip()}\n\n" + "".join(f"| {line} |\n" for line in lines) + "\n"

    def _left_out(self, what: str, address: str) -> str:
        self.missing += 1
        named = unquote(address).removeprefix("@@PLUGINFILE@@/")[:120]
        self._question.lose(
            " ".join(f"the {what} {named}".split()) + ", which is not in the export"
        )
        return f"({what} missing)"


def _spaced(text: str) -> tuple[str, str, str]:
    """The space before some words, the space after them, and the words."""
    return " " * text.startswith(" "), " " * text.endswith(" "), text.strip()


def _span(cell: Tag, attribute: str) -> int:
    typed = str(cell.get(attribute))
    return min(int(typed), _MOST_SPAN) if re.fullmatch("[1-9][0-9]{0,3}", typed) else 1
