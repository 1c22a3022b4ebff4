"""What large print needs beyond its stylesheet: figures, formulas and tables for a short line."""

import math
import re
from collections.abc import Sequence
from html import unescape

from markupsafe import Markup

from mlgen.model.exercise import Figure
from mlgen.render.fast_layout.inline import Inline, line_graphic
from mlgen.render.fast_layout.paragraphs import break_lines
from mlgen.render.fast_layout.words import UnsupportedError
from mlgen.render.figures.plots import figure_drawing
from mlgen.render.fitting import column_runs
from mlgen.render.formulas import UNITS_PER_EM, plain_text
from mlgen.render.images import FormulaImages
from mlgen.render.large_print.diagrams import fitted_diagram
from mlgen.render.large_print.formulas import wrapped_formula
from mlgen.render.markup import Html

# As in large_print.css: A4 between its margins, in ems of a table's text, and a cell's padding.
_TABLE_EMS, _PADDING_EMS = 31.5, 1.2
# A column of words is wrapped to about this before its table is cut.
_WRAPPED_EMS = 9
_CHARACTER_EMS = 0.6
_TABLE = re.compile(r"(<table[^>]*>)(.*?)</table>", re.DOTALL)
_ROW = re.compile(r"<tr>(.*?)</tr>", re.DOTALL)
_SOURCE = re.compile(r'<img class="m [^"]*" src="([^"]*)"')
_CELL = re.compile(r"<t[dh](?: [^>]*)?>(.*?)</t[dh]>", re.DOTALL)


class LargePrintHtml(Html):
    def figure(self, figure: Figure) -> Markup:
        drawing = figure_drawing(figure, narrow=True)
        drawing = drawing if figure.has_axes else fitted_diagram(drawing)
        return Markup(self._typesetter.drawing(drawing, plain_text(figure.alt)))

    def _images(self, cut: Sequence[str], display: bool) -> Markup:
        widest = self._typesetter.line_ems
        return super()._images(
            [p for tex in cut for p in wrapped_formula(tex, display, widest)], display
        )


def with_narrow_tables(html: str, images: FormulaImages) -> str:
    """The page with each table that is too wide cut into runs of columns."""
    return _TABLE.sub(lambda table: _cut(table, images), html)


def _cut(table: re.Match[str], images: FormulaImages) -> str:
    opening, content = table.groups()
    rows = [list(_CELL.finditer(row)) for row in _ROW.findall(content)]
    if "<th" not in content or "colspan" in content or len(set(map(len, rows))) != 1:
        return table[0]
    widths = [
        _PADDING_EMS + max(_least_ems(cell[1], images) for cell in column)
        for column in zip(*rows, strict=True)
    ]
    runs = column_runs(widths, _TABLE_EMS, repeats_first=widths[0] < _TABLE_EMS / 2)
    # Runs of about one length read better than full ones and a stub.
    for room in range(int(_TABLE_EMS / 2), int(_TABLE_EMS)):
        even = column_runs(widths, room, repeats_first=widths[0] < _TABLE_EMS / 2)
        if len(even) == len(runs) and [run[0] == 0 for run in even] == [r[0] == 0 for r in runs]:
            runs = even
            break
    return "".join(f"{opening}{_columns(content, run)}</table>" for run in runs)


def _columns(content: str, run: Sequence[int]) -> str:
    def kept(row: re.Match[str]) -> str:
        cells = [cell[0] for cell in _CELL.finditer(row[1])]
        return f"<tr>{''.join(cells[index] for index in run)}</tr>"

    return _ROW.sub(kept, content)


def _least_ems(cell: str, images: FormulaImages) -> float:
    """How narrow a cell can be and still read well."""
    try:
        chunks = Inline(cell, 0, UNITS_PER_EM, images.graphic).chunks
    except UnsupportedError:
        words = _CHARACTER_EMS * len(unescape(re.sub("<[^>]*>", "", cell)))
        formulas = [images.by_address[each].width for each in _SOURCE.findall(cell)]
        return min(words, _WRAPPED_EMS) + sum(formulas) / UNITS_PER_EM
    lines = break_lines(chunks, math.inf, math.inf)
    natural = max(line_graphic(line, UNITS_PER_EM).width for line in lines) / UNITS_PER_EM
    return max(min(natural, _WRAPPED_EMS), *(chunk.width / UNITS_PER_EM for chunk in chunks))
