"""A solver's answers as JSON, with the range accepted for each."""

from fractions import Fraction

from mlgen.model.exercise import Blank, Json
from mlgen.solver.expression import Num
from mlgen.solver.matrix import Matrix
from mlgen.solver.numbers import round_significant, to_json
from mlgen.solver.rounding import tolerance
from mlgen.solver.sheet_entries import Answer, Decision, SolvedPart
from mlgen.solver.work import Sheet

# Two entries of a direction, each written to three figures, can put their ratio out by this.
_DIRECTION_SHARE = 0.011


def as_json(value: object) -> Json:
    if isinstance(value, list):
        return [as_json(item) for item in value]
    return value if isinstance(value, str | bool) else to_json(value)  # type: ignore[arg-type]


def rounded_json(value: object, digits: int) -> Json:
    """As a student writes it, with any count in full."""
    if isinstance(value, list):
        return [rounded_json(item, digits) for item in value]
    if isinstance(value, Fraction | float):
        return float(round_significant(value, digits))
    return as_json(value)


def answers_of(question: SolvedPart) -> list[Json]:
    return [as_json(answer.value) for answer in question.answers]


def unworded_blanks(question: SolvedPart, sheet: Sheet, digits: int) -> list[Blank]:
    return [_blank(answer, question.up_to_scale, sheet, digits) for answer in question.answers]


def step_name(answer: Answer) -> str:
    key = (next(iter(answer)) if isinstance(answer, Matrix) else answer).key
    assert key is not None
    return key[0]


def _blank(answer: Answer, up_to_scale: bool, sheet: Sheet, digits: int) -> Blank:
    value = as_json(answer.value)
    if isinstance(answer, Decision):
        return Blank("choice", "", value, 0, "")
    if isinstance(answer, Num):
        width = tolerance(answer.value, answer.error, digits)
        if not isinstance(answer.value, int):
            return Blank("number", "", value, width, "")
        bounds = sheet.count_ranges.get(answer.key) if answer.key and width else None
        return Blank("count", "", value, width, "", bounds=bounds)
    if up_to_scale and answer.cells.ndim == 1:
        width = _DIRECTION_SHARE * max(map(abs, value)) + 2 * max(cell.error for cell in answer)
        return Blank("direction", "", value, [float(round_significant(width, 2))] * len(value), "")
    widths = answer.reshaped(tolerance(cell.value, cell.error, digits) for cell in answer).tolist()
    return Blank("vector" if answer.cells.ndim == 1 else "matrix", "", value, widths, "")
