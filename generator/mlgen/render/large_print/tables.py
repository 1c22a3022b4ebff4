"""Tables that are too wide for the page, as many are in large print, cut into runs of columns."""

from collections.abc import Sequence
from copy import deepcopy
from xml.etree.ElementTree import Element

from mlgen.render.fast_layout.content import read_content
from mlgen.render.fast_layout.faces import BOLD, LABELS, UnsupportedError
from mlgen.render.fast_layout.look import Look, TextStyle
from mlgen.render.fast_layout.paragraphs import Paragraph
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.images import FormulaImages
from mlgen.render.line_width import column_runs

# As in large_print.css: A4 between its margins, in ems of a table's text, and a cell's padding.
_TABLE_EMS, _PADDING_EMS = 31.5, 1.2
_USUAL_TABLE_EMS, _INDENT_EMS = 46.5, 3
# A column of words is wrapped to about this before its table is cut.
_WRAPPED_EMS = 9
_CHARACTER_EMS = 0.6
# How each tag is measured, before there is a stylesheet. A pixel is an em.
_TEXT = TextStyle(LABELS, 1, 0, 0)
_PLAIN = Look("inline", text=_TEXT)
_LOOKS = {
    "img": Look("image", text=_TEXT),
    "br": Look("break", text=_TEXT),
    **dict.fromkeys(("b", "strong"), Look("inline", text=TextStyle(BOLD, 1, 0, 0))),
    **dict.fromkeys(("td", "th", "i", "em", "span", "bdi"), _PLAIN),
    "code": Look("inline", text=TextStyle(LABELS, 1.2, 0, 0)),
}
_OTHER = Look("other")


def cut_wide_tables(page: Element, images: FormulaImages, is_large: bool = True) -> None:
    """At the usual size, only an instructor's own tables can be too wide."""
    scope = "." if is_large else ".//*[@class='exercise written']"
    parts = page.findall(scope)
    holders = [each for part in parts for each in part.iter() if each.find("table") is not None]
    for parent in holders:
        ems = _TABLE_EMS if is_large else _USUAL_TABLE_EMS
        ems -= _INDENT_EMS * (parent.tag == "li" or parent.get("class") == "more")
        parent[:] = [table for child in parent for table in _cut(child, images, ems)]


def _cut(table: Element, images: FormulaImages, ems: float) -> list[Element]:
    if table.tag != "table" or table.find(".//th") is None or table.get("class") == "lookup":
        return [table]
    rows = table.findall(".//tr")
    if table.findall(".//*[@colspan]") or table.findall(".//table") or len({*map(len, rows)}) > 1:
        return [table]
    widths = [
        _PADDING_EMS + max(_least_ems(cell, images) for cell in column)
        for column in zip(*rows, strict=True)
    ]
    runs = column_runs(widths, ems, repeats_first=widths[0] < ems / 2)
    if len(runs) == 1:
        return [table]
    # Runs of about one length read better than full ones and a stub.
    for room in range(int(ems / 2), int(ems)):
        even = column_runs(widths, room, repeats_first=widths[0] < ems / 2)
        if len(even) == len(runs) and [run[0] == 0 for run in even] == [r[0] == 0 for r in runs]:
            runs = even
            break
    tables = [_with_columns(table, run) for run in runs]
    tables[-1].tail = table.tail
    return tables


def _with_columns(table: Element, run: Sequence[int]) -> Element:
    narrow = deepcopy(table)
    narrow.tail = None
    for row in narrow.findall(".//tr"):
        row[:] = [row[index] for index in run]
    return narrow


def _least_ems(cell: Element, images: FormulaImages) -> float:
    """How narrow a cell can be and still read well."""
    looks = {each: _LOOKS.get(each.tag, _OTHER) for each in cell.iter()}
    try:
        text = Paragraph(read_content(cell, looks, images.insets), _PLAIN, 1e6)
    except UnsupportedError:
        words = _CHARACTER_EMS * len("".join(cell.itertext()))
        found = [images.by_address.get(each.get("src", "")) for each in cell.iter("img")]
        return min(words, _WRAPPED_EMS) + sum(each.width for each in found if each) / UNITS_PER_EM
    return max(min(text.widest, _WRAPPED_EMS), text.narrowest)
