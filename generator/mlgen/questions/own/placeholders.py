"""The {{ n }} in a question's text, and the numbers that take their place."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from mlgen.families.wording_filters import in_prose
from mlgen.languages import Language
from mlgen.questions.own.formulas import Formula, Lookup, Result
from mlgen.questions.own.numbers import Numbers
from mlgen.questions.own.sections import Passage
from mlgen.solver.expression import Num
from mlgen.solver.numbers import Value, given_tex, round_significant, terminates
from mlgen.solver.rounding import USUAL_DIGITS
from mlgen.text.spans import PLACEHOLDER, spans

_MOST_PRINTED_DIGITS = 10


def placeholders(passage: Passage, numbers: Numbers) -> list[Formula]:
    """In a question with no names, braces are only text."""
    if not (numbers.draws or numbers.definitions):
        return []
    return [numbers.check_names(formula) for _, formula in _found(passage)]


def as_printed(value: Value) -> Value:
    """A long decimal is printed rounded, and then that is the number that students have."""
    if isinstance(value, float) or not terminates(value):
        is_simple = not isinstance(value, float) and value.denominator <= 12
        return value if is_simple else Fraction(round_significant(value, USUAL_DIGITS))
    is_short = Fraction(round_significant(value, _MOST_PRINTED_DIGITS)) == value
    return (
        value
        if is_short or isinstance(value, int)
        else Fraction(round_significant(value, USUAL_DIGITS))
    )


def filled(passage: Passage, numbers: Numbers, lookup: Lookup, language: Language) -> str:
    text = passage.text
    if not placeholders(passage, numbers):
        return text.strip("\n").rstrip()
    for (start, end), formula in reversed(_found(passage)):
        within = next(
            (kind for low, high, kind in spans(passage.text) if low <= start < high), None
        )
        before, value, after = text[:start], formula.value(lookup), text[end:]
        text = _put_in(before, value, after, within, language)
    return text.strip("\n").rstrip()


@lru_cache(maxsize=4096)
def _found(passage: Passage) -> list[tuple[tuple[int, int], Formula]]:
    def formulas() -> Iterator[tuple[tuple[int, int], Formula]]:
        for found in PLACEHOLDER.finditer(passage.text):
            line = passage.line + passage.text.count("\n", 0, found.start())
            yield found.span(), Formula(replace(passage, line=line), found[1])

    return list(formulas())


def _put_in(before: str, value: Result, after: str, within: str | None, language: Language) -> str:
    if not isinstance(value, Num):
        text = language.say("yes" if value else "no") if isinstance(value, bool) else value
        return before + (f"{{{text}}}" if within == "maths" else text) + after
    number = as_printed(value.value)
    tex = given_tex(number)
    if within == "code":
        return before + (str(number) if "frac" in tex else f"{float(number):.15g}") + after
    if within != "maths":
        text = in_prose(tex)
        if "$" in text:  # a dollar sign before it is money
            before = re.sub(r"(?<!\\)\$\Z", r"\\$", before)
        return before + (text if "$" in text else language.digits(text)) + after
    # With a = -3, "x + a" reads "x - 3", and "a^2" reads "(-3)^2".
    is_raised = after.lstrip().startswith("^")
    if number < 0 and not is_raised and (sign := re.search(r"(?<=[\w})\] ])([-+]) *$", before)):
        before, tex = before[: sign.start()] + "+-"[sign[1] == "+"], given_tex(-number)
    elif (number < 0 and re.search(r"(\\times|\\cdot|[-+\d)]) *$", before)) or (
        is_raised and (number < 0 or "frac" in tex)
    ):
        tex = rf"\left({tex}\right)"
    return f"{before}{{{tex}}}{after}"
