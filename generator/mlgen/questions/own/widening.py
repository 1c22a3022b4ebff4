"""Accepting an answer that is rounded as the paper asks, and later work that starts from it."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import ROUND_UP, Context
from fractions import Fraction
from functools import cache

from msgspec.structs import replace

from mlgen.model.exercise import Blank
from mlgen.questions.own.answers import Result
from mlgen.questions.own.asked_rounding import Rounding, Wording
from mlgen.questions.own.formulas import Lookup
from mlgen.questions.own.functions import Value
from mlgen.questions.own.question import Question
from mlgen.solver.expression import Num, num
from mlgen.solver.numbers import as_decimal
from mlgen.solver.rounding import USUAL_DIGITS
from mlgen.solver.sheet_entries import Answer

_CENTS, _USUAL = Rounding(2), Rounding(USUAL_DIGITS - 1, "figures")
_TWO_FIGURES_UP = Context(prec=2, rounding=ROUND_UP)


class Widener:
    """Takes the parts of one variant in order."""

    def __init__(self, question: Question, plain: Lookup) -> None:
        self._question, self._plain = question, plain
        # Each earlier answer that has a name, as a student who rounds it writes it.
        self._written: dict[str, Fraction] = {}

    def widened(
        self, story: str, prompt: str, boxes: Sequence[tuple[Result, Answer, Blank]]
    ) -> list[Blank]:
        blanks = [blank for _, _, blank in boxes]
        numeric = [(at, x) for at, (_, x, _) in enumerate(boxes) if isinstance(x, Num)]
        wording = Wording(story, prompt, [blanks[at].label for at, _ in numeric])
        for place, (at, answer) in enumerate(numeric):
            result, _, blank = boxes[at]
            asked = wording.rounding(place, blank.answer)
            is_money = result.tolerance is None and wording.is_money(place)
            if not asked and is_money and abs(blank.answer) >= 0.01:
                asked = _CENTS
            widened = self._blank(result, Fraction(answer.error), blank, asked)
            stated = blank.tolerance if result.tolerance else 0
            allowance = max(stated, asked.half_unit(blank.answer) if asked else 0)
            blanks[at] = replace(widened, allowance=allowance)
        return blanks

    def _blank(
        self, result: Result, error: Fraction, blank: Blank, asked: Rounding | None
    ) -> Blank:
        exact = Fraction(as_decimal(blank.answer))
        has_range, is_count = result.tolerance is not None, blank.kind == "count"
        if is_count and not (asked and asked.applied(exact) != exact):
            return blank
        carried = exact if has_range else self._carried(result, exact)
        honest = [exact] if has_range else [exact - error, exact + error]
        written = [*map(asked.applied, honest)] if asked else []
        if carried != exact:
            written += [carried, (asked or _USUAL).applied(carried)]
        if asked and result.name:
            self._written[result.name] = asked.applied(carried)
        gap = max((abs(each - exact) for each in written), default=0)
        if gap <= blank.tolerance:
            return blank
        width = float(_TWO_FIGURES_UP.plus(as_decimal(gap)))
        return replace(blank, kind="number", tolerance=width, bounds=None)

    def _carried(self, result: Result, exact: Fraction) -> Fraction:
        """What it comes to from the earlier answers as they are written."""
        numbers, given = self._question.numbers, self._question.told.given

        @cache
        def lookup(name: str) -> Value:
            if name in self._written:
                return num(self._written[name])
            is_step = name in numbers.definitions and name not in given
            return numbers.definitions[name].formula.value(lookup) if is_step else self._plain(name)

        if numbers.behind(result.formula.names, given) & self._written.keys():
            with suppress(ArithmeticError, ValueError):
                found = result.formula.value(lookup)
                # A range that took in nearly 0 would pay for guesses.
                if isinstance(found, Num) and abs(Fraction(found.value) - exact) < abs(exact) / 2:
                    return Fraction(found.value)
        return exact
