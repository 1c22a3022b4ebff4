"""Tables that are too wide for the page, as many are in large print, cut into runs of columns."""

import math
from collections.abc import Sequence
from copy import deepcopy
from xml.etree.ElementTree import Element

from mlgen.render.fast_layout.content import read_content
from mlgen.render.fast_layout.inline import Inline, line_graphic
from mlgen.render.fast_layout.paragraphs import break_lines
from mlgen.render.fast_layout.words import UnsupportedError
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.images import FormulaImages
from mlgen.render.line_width import column_runs

# As in large_print.css: A4 between its margins, in ems of a table's text, and a cell's padding.
_TABLE_EMS, _PADDING_EMS = 31.5, 1.2
_USUAL_TABLE_EMS, _INDENT_EMS = 46.5, 3
# A column of words is wrapped to about this before its table is cut.
_WRAPPED_EMS = 9
_CHARACTER_EMS = 0.6


def cut_wide_tables(page: Element, images: FormulaImages, is_large: bool = True) -> None:
    """At the usual size, only an instructor's own tables can be too wide."""
    scope = "." if is_large else ".//*[@class='exercise written']"
    for parent in page.findall(f"{scope}//table/.."):
        ems = _TABLE_EMS if is_large else _USUAL_TABLE_EMS
        ems -= _INDENT_EMS * (parent.tag == "li" or parent.get("class") == "more")
        parent[:] = [table for child in parent for table in _cut(child, images, ems)]


def _cut(table: Element, images: FormulaImages, ems: float) -> list[Element]:
    if table.tag != "table" or table.find(".//th") is None:
        return [table]
    rows = table.findall(".//tr")
    if table.findall(".//*[@colspan]") or table.findall(".//table") or len({*map(len, rows)}) > 1:
        return [table]
    widths = [
        _PADDING_EMS + max(_least_ems(cell, images) for cell in column)
        for column in zip(*rows, strict=True)
    ]
    runs = column_runs(widths, ems, repeats_first=widths[0] < ems / 2)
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
    try:
        chunks = Inline(read_content(cell, images.graphic), 0, UNITS_PER_EM).chunks
    except UnsupportedError:
        words = _CHARACTER_EMS * len("".join(cell.itertext()))
        found = [images.by_address.get(each.get("src", "")) for each in cell.iter("img")]
        return min(words, _WRAPPED_EMS) + sum(each.width for each in found if each) / UNITS_PER_EM
    lines = break_lines(chunks, math.inf, math.inf)
    natural = max(line_graphic(line, UNITS_PER_EM).width for line in lines) / UNITS_PER_EM
    return max(min(natural, _WRAPPED_EMS), *(chunk.width / UNITS_PER_EM for chunk in chunks))
