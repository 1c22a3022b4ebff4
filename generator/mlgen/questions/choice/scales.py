"""Where the distractors of one number may lie, and what digits make them look like it."""

import math
import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from mlgen.solver.numbers import as_decimal, terminates

# A printed option stands for a slip only if it is the slip's value rounded, and by this little.
ROUNDING_SHARE = 0.03
_TOLERANCES_APART = 2.5
_LEAST_SHARE_APART = 0.004
_SMALL_WHOLE = 12
# Added to a count before its logarithm is taken, so that small counts are evenly spaced.
_COUNT_SHIFT = 4
# Up to here, a decimal such as 0.6667 or 0.5714 is known by sight.
_FAMILIAR_DENOMINATOR = 30
_LARGEST_DENOMINATOR = 10_000
_NEARLY = 1e-9


class Lattice(NamedTuple):
    """The multiples of `unit`, less those whose multiplier one of `rounder` divides."""

    unit: Fraction
    rounder: tuple[int, ...] = ()

    def nearest(self, target: float, start: float, side: int, taken: Container[float]) -> float:
        """The point nearest the target of those from `start` on, going up or down by `side`."""
        unit = float(self.unit)
        first, wanted = math.ceil(side * start / unit - _NEARLY), side * target / unit
        centre = max(first, round(wanted))
        multipliers = range(max(first, centre - 4), centre + 60)
        for multiplier in sorted(multipliers, key=lambda each: abs(each - wanted)):
            point = side * multiplier * self.unit.numerator / self.unit.denominator
            if all(multiplier % each for each in self.rounder) and size_key(point) not in taken:
                return point + 0.0
        return math.inf


@dataclass(frozen=True)
class Scale:
    answer: float
    ruler: Literal["linear", "log", "count", "odds"]
    # The length of one step of the ruler; negative for a logarithm of negative numbers.
    unit: float
    low: float
    high: float
    least_gap: float
    # The most alike first. None, for a number whose digits show no pattern.
    lattices: tuple[Lattice | None, ...]
    form: Literal["short", "fraction", "rounded"]

    def holds(self, value: float) -> bool:
        return self.low < value < self.high

    def position(self, value: float) -> float:
        if self.ruler == "linear":
            return value / self.unit
        size = abs(value) + (_COUNT_SHIFT if self.ruler == "count" else 0)
        return math.log(size / (1 - size) if self.ruler == "odds" else size) / self.unit

    def value_at(self, offset: float) -> float:
        """The value that lies so far along the ruler from the answer."""
        if self.ruler == "linear":
            return self.answer + offset * self.unit
        size = math.exp(self.unit * (self.position(self.answer) + offset))
        if self.ruler == "count":
            return size - _COUNT_SHIFT
        return math.copysign(size / (1 + size) if self.ruler == "odds" else size, self.unit)

    def offset_of(self, value: float) -> float:
        return self.position(value) - self.position(self.answer)

    def as_option(self, slipped: float) -> float | None:
        """The slip's value in the answer's digits, or None if it cannot be written so."""
        value = slipped
        if self.form == "short":
            value = round(slipped, places_of(self.answer))
        if self.form == "fraction" and (first := self.lattices[0]):
            largest = max(3 * first.unit.denominator, _SMALL_WHOLE)
            if as_fraction(slipped, largest) is None:
                return None
        is_close = abs(value - slipped) <= ROUNDING_SHARE * abs(slipped)
        is_apart = abs(value - self.answer) >= self.least_gap
        return value if is_close and is_apart and self.holds(value) else None

    def refined(self, parts: int) -> "Scale":
        """With room for more distractors, at the price of longer digits than the answer's."""
        finest = self.lattices[-1]
        if finest is None or self.ruler == "count":
            return self
        return replace(self, lattices=(*self.lattices, Lattice(finest.unit / parts)))


class Setting(NamedTuple):
    """What the blank tells of a number, besides its value."""

    kind: str
    digits: int
    in_fractions: bool
    wording: str

    @property
    def is_probability(self) -> bool:
        return "probabilit" in self.wording


def scale_of(answer: float, tolerance: float, slipped: Sequence[float], setting: Setting) -> Scale:
    """Nothing says what a number measures, so distractors stay on its side of 0 and of 1.

    They cross 0 only where a slip does, and never for what might be a probability.
    """
    size, sign = abs(answer), math.copysign(1, answer)
    gap = max(_TOLERANCES_APART * tolerance, _LEAST_SHARE_APART * size, _NEARLY * (not size))
    form, lattices = _digits(answer or next(filter(None, slipped), 1), setting)
    if setting.kind == "count" and answer >= 0:
        # A small count is often of things in the question, so that far larger ones are absurd.
        unit = 0.25 if answer <= 2 * _SMALL_WHOLE else 1
        return Scale(answer, "count", unit, -0.5, math.inf, max(gap, 1), lattices, form)
    is_cell = setting.kind not in ("number", "count")
    if not answer or (is_cell and size in range(6)) or _crosses(answer, slipped, setting):
        reach = 1 if 0 < size < 1 and not is_cell else math.inf
        unit = max(1.5 * size, 3 * float(lattices[0].unit) if lattices[0] else 0)
        unit = unit or 1.5 * abs(next(filter(None, slipped), 1))
        return Scale(answer, "linear", unit, -reach, reach, gap, lattices, form)
    ruler: Literal["odds", "log"] = "odds" if size < 1 else "log"
    least, most = (0, 1) if size < 1 else (0 if size == 1 or is_cell else 1 - _NEARLY, math.inf)
    if 1 < size < 100 and re.search(r"per ?cent(?!ile)|%", setting.wording):
        most = 100
    low, high = sorted((sign * least, sign * most))
    return Scale(answer, ruler, sign, low, high, gap, lattices, form)


def size_key(value: float) -> float:
    """Equal for numbers that differ only in sign, or in the noise of floats."""
    return float(f"{abs(value):.11g}")


@lru_cache(maxsize=1024)
def places_of(value: float) -> int:
    return max(0, -int(as_decimal(value).normalize().as_tuple().exponent))


@lru_cache(maxsize=1024)
def figures_of(value: float) -> int:
    return len(as_decimal(value).normalize().as_tuple().digits)


def as_fraction(value: float, largest: int = _LARGEST_DENOMINATOR) -> Fraction | None:
    fraction = Fraction(value).limit_denominator(largest)
    return fraction if math.isclose(fraction, value, rel_tol=1e-11) else None


def _crosses(answer: float, slipped: Sequence[float], setting: Setting) -> bool:
    opposite = [value for value in slipped if value * answer < 0]
    if 0 < answer < 1 and setting.kind == "number":
        return not setting.is_probability and any(math.isclose(-v, answer) for v in opposite)
    return bool(opposite)


def _digits(
    value: float, setting: Setting
) -> tuple[Literal["short", "fraction", "rounded"], tuple[Lattice | None, ...]]:
    if setting.in_fractions and (fraction := as_fraction(value)) and fraction.denominator > 1:
        return "fraction", _fraction_lattices(fraction.denominator, keep_recurring=False)
    if value == int(value) or figures_of(value) <= setting.digits:
        return "short", _decimal_lattices(value, setting.kind == "count")
    fraction = as_fraction(value, _FAMILIAR_DENOMINATOR)
    if fraction and not terminates(fraction):
        return "rounded", (*_fraction_lattices(fraction.denominator, keep_recurring=True), None)
    return "rounded", (None,)


def _decimal_lattices(value: float, is_count: bool) -> tuple[Lattice, ...]:
    """Numbers that end as this one does: in the same place, and in 25, in 5 or in neither."""
    if value == int(value) and abs(value) <= _SMALL_WHOLE:
        return (Lattice(Fraction(1)),)
    exponent = int(as_decimal(value).normalize().as_tuple().exponent)
    unit = Fraction(10) ** exponent
    digits = round(abs(value) / unit)
    alike = [Lattice(end * unit, (2,)) for end in (25, 5) if digits > 2 * end and not digits % end]
    if digits > 10 and digits % 5:
        alike.append(Lattice(unit, (5,)))
    alike.append(Lattice(unit, (10,)))
    if exponent > 0:
        alike += [Lattice(unit / 2), Lattice(Fraction(1) if is_count else unit / 10)]
    return tuple(alike)


def _fraction_lattices(denominator: int, keep_recurring: bool) -> tuple[Lattice, ...]:
    factors = tuple(each for each in range(2, denominator + 1) if not denominator % each)
    same = Lattice(Fraction(1, denominator), factors)
    recurring = denominator // math.gcd(denominator, 10**6)
    return same, *(
        Lattice(
            Fraction(1, times * denominator),
            (recurring * (3 if times == 3 else 1),) if keep_recurring else (times * denominator,),
        )
        for times in (2, 3, 4)
    )
