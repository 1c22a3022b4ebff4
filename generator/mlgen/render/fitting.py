"""How much room things need: working space on the paper, and columns in the key."""

import re
from collections.abc import Sequence

from mlgen.model.exercise import Block, Exercise, Line, Part, Table
from mlgen.model.paper import PageSettings
from mlgen.render.formulas import typeset
from mlgen.render.markup import equation_sides

_LEAST_SPACE_MM, _MOST_SPACE_MM = 10, 90
# More than this would not fit on a page with its question and boxes.
_MOST_SCALED_MM = 180
_LINE_MM, _TALL_LINE_MM, _ROW_MM = 8, 13, 7
# Handwriting runs to about this many characters of TeX on a line.
_CHARACTERS_A_LINE = 70
# The key is terser than a student where the work is thought or tables.
_MM_A_MINUTE = 8
_CELL_PADDING_EMS = 1.3
_CHARACTER_EMS = 0.5


def line_ems(design: PageSettings) -> float:
    """The narrowest line of working: A4, less margins and indents, in ems of the text."""
    return 25.0 if design.large_print else 42.0


def working_space_mm(part: Part, exercise: Exercise, scale: float = 1) -> int:
    """Room for a student to write, by hand, what the key prints for this part."""
    by_time = _MM_A_MINUTE * exercise.minutes * part.points / exercise.points
    usual = min(max(sum(map(_block_mm, part.working)), by_time, _LEAST_SPACE_MM), _MOST_SPACE_MM)
    return min(round(usual * scale), _MOST_SCALED_MM)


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


def _block_mm(block: Block) -> int:
    if block.table:
        return _ROW_MM * (len(block.table.rows) + 1)
    return sum(map(_line_mm, block.lines))


def _line_mm(line: Line) -> int:
    written = line.numbers or (line.formula if not line.result else "")
    if not written:
        return _LINE_MM - 2
    if r"\begin" in written:
        return 2 * _LINE_MM + 2
    height = _TALL_LINE_MM if r"\frac" in written else _LINE_MM
    return height * (1 + len(written) // _CHARACTERS_A_LINE)


def _formula_ems(line: Line) -> float:
    tex = " ".join(equation_sides(line))
    return typeset(tex, True).ems if tex else 0


def _cell_ems(line: Line) -> float:
    return _formula_ems(line) + _text_ems(line.remark) + bool(line.remark)


def _heading_ems(line: Line) -> float:
    return max(_formula_ems(line), _text_ems(line.remark))


def _text_ems(markdown: str) -> float:
    return _CHARACTER_EMS * len(re.sub(r"\\[a-zA-Z]+|[${}_^]", "", markdown))
