"""A blank's accepted range, in words for the marker."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal

from mlgen.languages import ENGLISH, load_language
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Blank
from mlgen.solver.numbers import as_decimal, decimal_text, plain

_DOWN_TO_TWO_DIGITS = Context(prec=2, rounding=ROUND_FLOOR)
# From here on, the ends of a range are rounded to the left of the point too.
_FIRST_LARGE_EXPONENT = 9


def accepted_range(blank: Blank, language: str = ENGLISH) -> str:
    if not blank.is_numeric:
        return ""
    say = load_language(language).say
    if blank.kind == "direction":
        return say("any_multiple")
    widths = sorted(set(flat(blank.tolerance)))
    if not widths[-1]:
        return say("exactly")
    if blank.kind in ("vector", "matrix"):
        if len(widths) == 1:
            return say("each_within", width=decimal_text(as_decimal(widths[0])))
        cells = zip(flat(blank.answer), flat(blank.tolerance), strict=True)
        share = min((width / abs(cell) for cell, width in cells if cell and width), default=0.0)
        percentage = _DOWN_TO_TWO_DIGITS.create_decimal(as_decimal(100 * share))
        return say("each_within", width=f"{plain(percentage.normalize())}%")
    low, high = map(Decimal, blank.bounds) if blank.bounds else _ends(blank)
    text = plain if blank.kind == "count" else decimal_text
    return say("range", low=text(low), high=text(high)).replace("-", "\N{MINUS SIGN}")


def _ends(blank: Blank) -> tuple[Decimal, Decimal]:
    """Rounded inwards, so that all that the key calls right is also marked right."""
    answer, width = as_decimal(blank.answer), as_decimal(blank.tolerance)
    place = width.adjusted() - 1
    if max(answer.adjusted(), width.adjusted()) < _FIRST_LARGE_EXPONENT:
        place = min(place, 0)
    unit = Decimal(1).scaleb(0 if blank.kind == "count" else place)
    low = (answer - width).quantize(unit, ROUND_CEILING)
    return low.normalize(), (answer + width).quantize(unit, ROUND_FLOOR).normalize()
