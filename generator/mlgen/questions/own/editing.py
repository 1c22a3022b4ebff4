"""What a paper keeps when its question file is edited: its numbers, and its order of options."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from mlgen.model.exercise import Json, Part
from mlgen.questions.mending import CannotKeepError, issued_order
from mlgen.questions.own.draws import Range
from mlgen.questions.own.family import QuestionFamily
from mlgen.solver.givens import givens_to_json
from mlgen.support.errors import GivenError


def givens_as_issued(family: QuestionFamily, stored: Mapping[str, Json]) -> dict[str, Json]:
    """With any mended word. They must be numbers that the file could still draw."""
    numbers = family.question.numbers
    if other := sorted(stored.keys() ^ set(numbers.drawn_names)):
        raise CannotKeepError(f"it {'no longer' if other[0] in stored else 'now'} draws {other[0]}")
    try:
        given = family.read_givens(numbers.corrected(stored))
    except GivenError:
        raise CannotKeepError("it draws other kinds of values") from None
    mended = givens_to_json(given)
    for draw in numbers.draws:
        row = tuple(getattr(given, name) for name in draw.names)
        if isinstance(draw, Range):
            steps = (Fraction(row[0]) - draw.low) / draw.step
            is_drawn = steps.denominator == 1 and 0 <= steps < draw.size
        else:
            counted = (
                n for n, cell in zip(draw.names, row, strict=True) if not isinstance(cell, str)
            )
            is_drawn = row in draw.rows and all(mended[name] == stored[name] for name in counted)
        if not is_drawn:
            held = ", ".join(f"{name} = {stored[name]}" for name in draw.names)
            raise CannotKeepError(f"a paper has {held}, which it no longer draws")
    if failed := family.failed_condition(family.plain_values(given)):
        raise CannotKeepError(f"a paper fails the condition on line {failed.place.line}")
    return mended


def options_as_issued(
    issued: Part, texts: Sequence[str], usual: list[int], free: Collection[int]
) -> list[int]:
    """The order of the file's options. Those that are not `free` must stay in their places."""
    printed = [option.text for option in issued.blanks[0].options]
    if len(printed) != len(texts):
        return usual
    order = issued_order(printed, texts, usual)
    if any(place != at and place not in free for at, place in enumerate(order)):
        raise CannotKeepError(f"the options of part ({issued.label}) need another order")
    return order
