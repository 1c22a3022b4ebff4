"""The line that a Word copy must fit, and the page breaks and sizes that pandoc cannot write."""

import re
from typing import NamedTuple

import lxml.etree
from lxml.etree import _Element as Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_POINTS_A_UNIT = {"": 1 / 20, "pt": 1, "pc": 12, "in": 72, "mm": 72 / 25.4, "cm": 72 / 2.54}
# LibreOffice sets every equation in this size, and Word in that of the text.
_EQUATION_POINTS = 12
_WORKING_INDENT_POINTS = 32


class Line(NamedTuple):
    """In points."""

    width: float
    text_size: float

    @property
    def equation_size(self) -> float:
        return max(self.text_size, _EQUATION_POINTS)

    @property
    def equation_ems(self) -> float:
        return (self.width - _WORKING_INDENT_POINTS) / self.equation_size


def line_of(document: Element, styles: Element) -> Line:
    """What the document leaves unsaid is as in a new one of Word's."""

    def points(element: str, name: str, usual: float) -> float:
        found = document.find(f"{W}body/{W}sectPr/{W}{element}")
        typed = "" if found is None else found.get(W + name, "")
        length = re.fullmatch(r"(\d+(?:\.\d+)?)(pt|pc|in|mm|cm|)", typed)
        return float(length[1]) * _POINTS_A_UNIT[length[2]] if length else usual

    margins = points("pgMar", "left", 72) + points("pgMar", "right", 72)
    width = points("pgSz", "w", 595) - margins - points("pgMar", "gutter", 0)
    columns = max(1, round(20 * points("cols", "num", 0)))
    width = (width - (columns - 1) * points("cols", "space", 36)) / columns
    sizes = (
        size.get(f"{W}val", "")
        for owner in ("body text", "normal", "")
        for each in styles.findall(f"{W}style" if owner else f"{W}docDefaults/{W}rPrDefault")
        if style_name(each) == owner
        for size in each.findall(f"{W}rPr/{W}sz")
    )
    return Line(max(width, 100), max(int(next(filter(str.isdecimal, sizes), 20)) / 2, 4))


def style_name(style: Element) -> str:
    return "".join(each.get(f"{W}val", "") for each in style.findall(f"{W}name")).casefold()


def with_right_tab(style: Element, line: Line) -> None:
    """Its only tab stop is then at the right margin."""
    if (look := style.find(f"{W}pPr")) is None:
        after = style.find(f"{W}rPr")
        style.insert(len(style) if after is None else style.index(after), look := _new("pPr"))
    lxml.etree.strip_elements(look, f"{W}tabs")
    (tabs := _new("tabs")).append(_new("tab", val="right", pos=str(round(20 * line.width))))
    earlier = "keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers"
    _put_after(look, f"{earlier} pBdr shd", tabs)


def finished(content: bytes) -> bytes:
    """Carries out the instructions that word.lua left in document.xml."""
    document = lxml.etree.fromstring(content)
    for mark in list(document.iter(lxml.etree.PI)):
        if mark.target == "size":
            for run in mark.getnext().iter(f"{W}r"):
                if (look := run.find(f"{W}rPr")) is None:
                    run.insert(0, look := _new("rPr"))
                for name in ("szCs", "sz"):
                    _put_after(look, "rStyle rFonts b bCs i iCs strike", _new(name, val=mark.text))
        elif mark.target in ("together", "lead"):
            _keep(mark)
    lxml.etree.strip_tags(document, lxml.etree.PI)
    return bytes(lxml.etree.tostring(document, encoding="utf-8", xml_declaration=True))


def _keep(start: Element) -> None:
    """On one page, up to the `end` with the same number. A `lead` stays with what follows too."""
    paragraphs: list[Element] = []
    for block in start.itersiblings():
        if block.tag is lxml.etree.PI and (block.target, block.text) == ("end", start.text):
            break
        paragraphs += block.iter(f"{W}p")
    for paragraph in paragraphs:
        if (look := paragraph.find(f"{W}pPr")) is None:
            paragraph.insert(0, look := _new("pPr"))
        is_last = start.target == "together" and paragraph is paragraphs[-1]
        # word.lua has decided whether a working space may run over the page.
        is_space = look.find(f"{W}pStyle[@{W}val='WorkingSpace']") is not None
        if is_last and is_space:
            lxml.etree.strip_elements(look, f"{W}keepNext")
        elif not (is_last or is_space):
            _put_after(look, "pStyle", _new("keepNext"))
        _put_after(look, "pStyle keepNext", _new("keepLines"))


def _new(name: str, **values: str) -> Element:
    return lxml.etree.Element(W + name, {W + key: value for key, value in values.items()})


def _put_after(look: Element, earlier: str, setting: Element) -> None:
    """Word refuses settings that are out of their order."""
    if look.find(setting.tag) is None:
        look.insert(sum(each.tag in [W + n for n in earlier.split()] for each in look), setting)
