"""Room for a student to write, by hand, what the key prints."""

from mlgen.model.exercise import Block, Exercise, Line, Part

_LEAST_SPACE_MM, _MOST_SPACE_MM = 10, 90
_SPACE_WITH_DATA_MM = 2
_LINE_MM, _TALL_LINE_MM, _ROW_MM = 8, 13, 7
# Handwriting runs to about this many characters of TeX on a line.
_CHARACTERS_A_LINE = 70
# The key is terser than a student where the work is thought or tables.
_MM_A_MINUTE = 8


def usual_space_mm(part: Part, exercise: Exercise) -> float:
    if exercise.data_name:  # the work is done on a computer
        return _SPACE_WITH_DATA_MM
    by_time = _MM_A_MINUTE * exercise.minutes * part.points / (exercise.points or part.points)
    return min(max(sum(map(_block_mm, part.working)), by_time, _LEAST_SPACE_MM), _MOST_SPACE_MM)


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
