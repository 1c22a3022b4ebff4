"""Accepted ranges as a centre and a margin, the only form that both systems read alike."""

from decimal import ROUND_CEILING, Decimal
from fractions import Fraction
from typing import NamedTuple

from mlgen.solver.numbers import as_decimal, plain, round_places


class Span(NamedTuple):
    centre: Decimal
    margin: Decimal

    def holds(self, value: Decimal) -> bool:
        return abs(value - self.centre) <= self.margin

    def scaled(self, power: int) -> "Span":
        return Span(self.centre.scaleb(power), self.margin.scaleb(power))

    def rounded(self, places: int) -> "Span":
        """The least span in so many decimal places that holds all of this one."""
        centre = round_places(Fraction(self.centre), places)
        reach = self.margin + abs(centre - self.centre)
        return Span(centre, reach.quantize(Decimal(1).scaleb(-places), ROUND_CEILING))


def span_of(answer: float, tolerance: float, bounds: tuple[int, int] | None = None) -> Span:
    if bounds:
        low, high = map(Decimal, bounds)
        return Span((low + high) / 2, (high - low) / 2)
    return Span(as_decimal(answer), as_decimal(tolerance))


def numeral(number: Decimal) -> str:
    return plain(number.normalize())
