"""The share of its points that a wrong answer earns under a policy."""

from collections.abc import Sequence

from mlgen.marking.follow_through.written_answer import BARE
from mlgen.model.acceptance import accepts, flat
from mlgen.model.exercise import Blank, Json
from mlgen.model.paper import Policy
from mlgen.solver.numbers import as_decimal, round_significant


def is_rounded_key(blank: Blank, value: Json) -> bool:
    """Whether each entry is right, or would be with more figures."""
    if not blank.is_numeric or blank.kind == "count":
        return False
    if blank.kind == "number":
        return _rounds_to(blank.answer, value)
    entries = zip(_entries(blank), flat(value), strict=True)
    return all(accepts(entry, cell) or _rounds_to(entry.answer, cell) for entry, cell in entries)


def rounding_credit(policy: Policy, blank: Blank, value: Json) -> float:
    """A bare 0 or 1 takes no work, though many an answer rounds to it."""
    is_paid = policy.few_digits_credit and is_rounded_key(blank, value)
    return policy.few_digits_credit if is_paid and not set(flat(value)) <= BARE else 0


def entry_credit(
    policy: Policy, blank: Blank, value: Json, followed: Sequence[bool], least: float
) -> float:
    """Each entry or option earns its share. `least` is what the blank earns as a whole."""
    if blank.kind == "letters":
        misjudged = {*value} ^ {*blank.answer}
        ticked_all = len(value) == len(blank.options)
        return max(least, 0 if ticked_all else 1 - len(misjudged) / len(blank.options))
    if blank.kind not in ("vector", "matrix"):
        return least
    cells = flat(value)
    shares = [
        max(
            least,
            accepts(entry, cell),
            policy.follow_through_credit * follows,
            rounding_credit(policy, entry, cell),
        )
        for entry, cell, follows in zip(
            _entries(blank), cells, followed or [False] * len(cells), strict=True
        )
    ]
    return sum(shares) / len(shares)


def _entries(blank: Blank) -> list[Blank]:
    cells = zip(flat(blank.answer), flat(blank.tolerance), strict=True)
    return [Blank("number", "", answer, width, "") for answer, width in cells]


def _rounds_to(key: float, value: float) -> bool:
    number = as_decimal(value).normalize()
    return number == round_significant(key, len(number.as_tuple().digits))
