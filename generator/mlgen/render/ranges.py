"""A blank's accepted range, in words for the marker."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from mlgen.acceptance import flat
from mlgen.core.numbers import as_decimal, plain
from mlgen.records import Blank

_DOWN_TO_TWO_DIGITS = Context(prec=2, rounding=ROUND_FLOOR)


def accepted_range(blank: Blank) -> str:
    if blank.kind == "choice":
        return ""
    if blank.kind == "direction":
        return "any non-zero multiple"
    widths = sorted(set(flat(blank.tolerance)))
    if not widths[-1]:
        return "exactly"
    if blank.kind in ("vector", "matrix"):
        if len(widths) == 1:
            return f"each ±{plain(as_decimal(widths[0]))}"
        cells = zip(flat(blank.answer), flat(blank.tolerance), strict=True)
        share = min((width / abs(cell) for cell, width in cells if cell and width), default=0.0)
        percentage = _DOWN_TO_TWO_DIGITS.create_decimal(as_decimal(100 * share))
        return f"each ±{plain(percentage.normalize())}%"
    low, high = map(Decimal, blank.bounds) if blank.bounds else _ends(blank)
    return f"{plain(low)} to {plain(high)}".replace("-", "\N{MINUS SIGN}")


def _ends(blank: Blank) -> tuple[Decimal, Decimal]:
    """Rounded inwards, so that all that the key calls right is also marked right."""
    answer, width = as_decimal(blank.answer), as_decimal(blank.tolerance)
    unit = Decimal(1).scaleb(0 if blank.kind == "count" else min(width.adjusted() - 1, 0))
    low = (answer - width).quantize(unit, ROUND_CEILING)
    return low.normalize(), (answer + width).quantize(unit, ROUND_FLOOR).normalize()
