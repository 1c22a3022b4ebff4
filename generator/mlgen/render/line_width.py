"""How wide a line is, and which columns of a table fit on it."""

import re
from collections.abc import Sequence

from mlgen.model.exercise import Line, Table
from mlgen.model.paper import PageSettings
from mlgen.render.formulas import typeset
from mlgen.render.markup import equation_sides

_CELL_PADDING_EMS = 1.3
_CHARACTER_EMS = 0.5


def line_ems(design: PageSettings) -> float:
    """The narrowest line of working: A4, less margins and indents, in ems of the text."""
    return 25.0 if design.large_print else 42.0


def code_columns(design: PageSettings) -> int:
    """How many characters of code fit on that line."""
    return 46 if design.large_print else 82


def fitted_tables(table: Table, line_ems: float) -> list[Table]:
    """The table cut into runs of columns that fit. Each repeats a narrow first column."""
    columns = list(zip(table.headings, *table.rows, strict=True))
    widths = [
        max(_heading_ems(column[0]), *map(_cell_ems, column[1:])) + _CELL_PADDING_EMS
        for column in columns
    ]
    return [
        Table([table.headings[i] for i in run], [[row[i] for i in run] for row in table.rows])
        for run in column_runs(widths, line_ems, repeats_first=widths[0] < line_ems / 5)
    ]


def column_runs(widths: Sequence[float], room: float, repeats_first: bool) -> list[list[int]]:
    """The columns' numbers, in runs that each fit in `room` if they can."""
    runs = [[0]]
    for index in range(1, len(widths)):
        if sum(widths[each] for each in runs[-1]) + widths[index] > room:
            runs.append([0] if repeats_first and widths[0] + widths[index] <= room else [])
        runs[-1].append(index)
    return runs


def _formula_ems(line: Line) -> float:
    tex = " ".join(equation_sides(line))
    return typeset(tex, True).ems if tex else 0


def _cell_ems(line: Line) -> float:
    return _formula_ems(line) + _text_ems(line.remark) + bool(line.remark)


def _heading_ems(line: Line) -> float:
    return max(_formula_ems(line), _text_ems(line.remark))


def _text_ems(markdown: str) -> float:
    return _CHARACTER_EMS * len(re.sub(r"\\[a-zA-Z]+|[${}_^]", "", markdown))
