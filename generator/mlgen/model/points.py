"""Scaling points to a total, in amounts that are easy to mark with."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from mlgen.model.exercise import RubricItem
from mlgen.support.errors import MlgenError

_UNITS = [Fraction(1, parts) for parts in (1, 2, 4, 10, 100)]


class Worth(NamedTuple):
    points: float
    is_bonus: bool


def usual_worth(parts: Sequence[Worth]) -> float:
    """Without bonus parts, unless there are no others."""
    return sum(p.points for p in parts if not p.is_bonus) or sum(p.points for p in parts)


def spread(points: float, parts: Mapping[str, Worth]) -> dict[str, float]:
    """One mark over several parts, by their worth. Bonus parts get what the others cannot hold."""
    usual = sum(each.points for each in parts.values() if not each.is_bonus)
    bonus = sum(each.points for each in parts.values() if each.is_bonus)
    return {
        name: each.points
        * (max(points - usual, 0) / bonus if each.is_bonus else min(points / usual, 1))
        for name, each in parts.items()
    }


def shared_out(total: float, weights: Sequence[float]) -> list[float]:
    """Shares in proportion to the weights that add up exactly, in the largest unit that is fair."""
    whole, parts = Fraction(str(total)), [Fraction(str(weight)) for weight in weights]
    exact = [whole * part / sum(parts) for part in parts]
    for unit in _UNITS:
        divides_all = all(share % unit == 0 for share in exact)
        if whole % unit == 0 and (divides_all or min(exact) >= 2 * unit):
            shares = [share // unit for share in exact]
            by_remainder = sorted(range(len(exact)), key=lambda index: -(exact[index] % unit))
            for index in by_remainder[: whole // unit - sum(shares)]:
                shares[index] += 1
            return [float(share * unit) for share in shares]
    raise MlgenError(
        f"{total:g} points cannot be shared out over {len(weights)} parts. "
        "Use a larger, rounder number."
    )


def scaled_rubric(rubric: Sequence[RubricItem], factor: float) -> list[RubricItem]:
    return [RubricItem(item.letter, round(item.points * factor, 9), item.text) for item in rubric]
