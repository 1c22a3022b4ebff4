"""A number as it is put into words, code or a formula, so that it reads as the number it is.

Each function returns the text before the number, which it may change, and the number's own.
"""

import re
from fractions import Fraction

from mlgen.families.wording_filters import in_prose
from mlgen.solver.numbers import (
    Value,
    as_decimal,
    decimal_tex,
    decimal_text,
    given_tex,
    round_places,
    round_significant,
    terminates,
)
from mlgen.solver.rounding import USUAL_DIGITS

_MOST_DIGITS, _SIMPLEST_DENOMINATORS = 10, 12
_SPACE = r"(?:\s|\\[,;:! ])*"
_SIGN = re.compile(rf"(?<![_^])([-+]){_SPACE}\Z")
_AN_ARGUMENT = r"\\(?:[dt]?frac|binom) *(?:\{\{[^{}]*\}\}|\{(?:[^{}]|\{\{?[^{}]*\}?\})*\})"
# After these, a minus sign cannot be taken for a subtraction.
_OPENING = re.compile(
    rf"(?:[$=<>(\[{{,;:&|^_]|\\\\|{_AN_ARGUMENT}|\\(?:begin|text)\{{[^{{}}]*\}}(?:\{{[lcr|]+\}})?"
    r"|\\(?:[lgn]eq?|approx|sim|to|in|q?quad|sqrt|[dt]?frac|[lg]t|equiv|mid|[rR]ightarrow))"
    rf"{_SPACE}\Z"
)
_MULTIPLE = re.compile(r"[A-Za-z]| (?:thousand|[mb]illion|trillion)")
_FOLLOWS_A_NUMBER = re.compile(rf"(?:\d|\}}\}}){_SPACE}\Z")


def as_printed(value: Value) -> Value:
    """A long decimal is printed rounded, and then that is the number that students have."""
    if not isinstance(value, float):
        is_short = terminates(value) and Fraction(round_significant(value, _MOST_DIGITS)) == value
        if is_short or value.denominator <= _SIMPLEST_DENOMINATORS:
            return value
    return Fraction(round_significant(value, USUAL_DIGITS))


def in_words(before: str, number: Value, places: int, after: str) -> tuple[str, str]:
    text = in_prose(_tex(number, places))
    is_price = before.endswith(("$", "€", "£")) and not _MULTIPLE.match(after)
    text += "0" * bool(is_price and re.fullmatch(r"−?\d+\.\d", text))
    # A dollar sign before a formula is money.
    return re.sub(r"(?<!\\)\$\Z", r"\\$", before) if "$" in text else before, text


def in_code(before: str, number: Value, places: int, after: str) -> tuple[str, str]:
    if not terminates(number):
        return before, f"({number})"
    exact = as_decimal(number)
    text = decimal_text(round_places(number, places) if places else exact)
    is_unclear = after.lstrip().startswith(("**", "^")) or before.endswith(("-", "<"))
    return before, f"({text})" if number < 0 and is_unclear else text


def in_maths(before: str, number: Value, places: int, after: str) -> tuple[str, str]:
    """With a = -3, "x + a" reads "x - 3", "2a" reads "2(-3)", and "a^2" reads "(-3)^2"."""
    tex, is_raised = _tex(number, places), after.lstrip().startswith(("^", "!"))
    sign = _SIGN.search(before)
    if number < 0 and sign and not is_raised and not _OPENING.search(before[: sign.start()]):
        return before[: sign.start()] + "+-"[sign[1] == "+"] + " ", _tex(-number, places)
    is_compound = "frac" in tex or "times" in tex
    is_unclear = (
        number < 0
        or _FOLLOWS_A_NUMBER.search(before)
        or (is_compound and before.rstrip()[-1:] == "/")
    )
    if (is_unclear and not _OPENING.search(before)) or (is_raised and (number < 0 or is_compound)):
        tex = rf"\left({tex}\right)"
    return before, tex


def _tex(number: Value, places: int) -> str:
    return decimal_tex(round_places(number, places)) if places else given_tex(number)
