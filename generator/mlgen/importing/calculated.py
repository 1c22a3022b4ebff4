"""Moodle's calculated questions and Canvas's formula questions.

A paper draws one of the sets of numbers that the export lists. Their ranges are not used, since a
teacher may have chosen or weeded the sets so that each makes sense.
"""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from html import unescape
from keyword import iskeyword

from anyascii import anyascii

from mlgen.importing.arithmetic import Arithmetic
from mlgen.importing.keys import number_in, numeral
from mlgen.importing.source import VALUE_END, VALUE_START, NotCarriedError, Number, SourceQuestion
from mlgen.questions.own.functions import CONSTANTS, FUNCTIONS

_MOST_SETS = 500
_NO_WORKING = "its formula, which mlgen cannot follow: the key has each answer but no working"


class NumberSets:
    def __init__(self, question: SourceQuestion, sets: Sequence[Mapping[str, str]]) -> None:
        if not sets or not sets[0] or any(each.keys() != sets[0].keys() for each in sets):
            raise NotCarriedError(
                "it has no whole sets of numbers. Generate some, and export again"
            )
        if len(sets) > _MOST_SETS:
            raise NotCarriedError(f"it has over {_MOST_SETS} sets of numbers")
        self._question, self._names = question, dict[str, str]()
        question.sets = [{} for _ in sets]
        for name in sets[0]:
            self._names[name] = self._column(name, [number_in(each[name]) for each in sets])

    def in_moodle_text(self, html: str) -> str:
        def worked(found: re.Match[str]) -> str:
            formula = self._from_moodle(unescape(found[1]))
            values = self._values(formula)
            return VALUE_START + (formula.for_mlgen() or self._listed("value", values)) + VALUE_END

        html = re.sub(r"\{=((?:[^{}]|\{[^{}]*\})*)\}", worked, html)
        return re.sub(r"\{([^{}]+)\}", self._shown, html)

    def in_canvas_text(self, html: str) -> str:
        return re.sub(r"\[([^\[\]]+)\]", self._shown, html)

    def moodle_key(self, typed: str, tolerance: Decimal, kind: str) -> Number:
        """A tolerance's kind is 1 for relative, 2 for absolute and 3 for geometric."""
        formula = self._from_moodle(typed)
        values = self._values(formula)
        if kind == "3":
            self._question.lose("its geometric tolerance, which is now a relative one")
        margin = abs(tolerance) * (1 if kind == "2" else 100)
        return Number(formula.for_mlgen() or self._answers(values), values, margin, kind != "2")

    def canvas_key(
        self, steps: Sequence[str], answers: Sequence[str], tolerance: str, places: int
    ) -> Number:
        """Canvas lists each answer, rounded to `places`, and its tolerance is around that."""
        listed = [float(number_in(each.replace("*10^", "e"))) for each in answers]
        margin, is_relative = abs(number_in(tolerance.rstrip("% ") or "0")), "%" in tolerance
        is_relative, rounding = is_relative and bool(margin), Decimal(5).scaleb(-places - 1)
        text, exact = None, listed
        with suppress(NotCarriedError):
            formula = self._from_canvas(steps)
            exact, text = self._values(formula), formula.for_mlgen()
        pairs = list(zip(exact, listed, strict=True))
        if text and all(math.isclose(*pair, abs_tol=1e-12) for pair in pairs):
            return Number(text, listed, margin, is_relative)
        is_rounding = all(abs(one - other) <= float(rounding) * 1.000001 for one, other in pairs)
        # A rounded answer must stay well inside a relative tolerance.
        is_near = all(math.isclose(*pair, rel_tol=float(margin) / 200) for pair in pairs)
        if text and is_rounding and (is_near or not is_relative):
            margin += 0 if is_relative else rounding
            within = numeral(margin) + "%" * is_relative
            self._question.lose(
                f"the rounding of its answer: it now accepts the exact one ± {within}"
            )
            return Number(text, exact, margin, is_relative)
        if not margin:
            self._question.lose(f"its tolerance of 0, which is now ± {numeral(rounding)}")
        return Number(self._answers(listed), listed, margin or rounding, is_relative)

    def _from_moodle(self, typed: str) -> Arithmetic:
        if "^" in typed:
            raise NotCarriedError("its formula has ^, which in Moodle is not a power")
        pieces = re.split(r"\{([^{}]+)\}", typed.strip().removeprefix("="))
        pieces[::2] = map(str.lower, pieces[::2])
        pieces[1::2] = (f"({self._names.get(name, '{' + name + '}')})" for name in pieces[1::2])
        return Arithmetic("".join(pieces))

    def _from_canvas(self, steps: Sequence[str]) -> Arithmetic:
        """A step may give a name a new value, so each is written out in the next."""
        known, formula = {"e": "exp(1)", **self._names}, Arithmetic("0")
        for step in steps:
            name, _, text = step.replace("^", "**").rpartition("=")
            text = re.sub(r"\blog(?=\([^,]*$)", "log10", text)
            text = re.sub(
                r"\b[A-Za-z_]\w*\b(?!\s*\()", lambda x: f"({known.get(x[0], x[0])})", text
            )
            formula = Arithmetic(text)
            known[name.strip()] = text
        return formula

    def _values(self, formula: Arithmetic) -> list[float]:
        return [*map(formula.value, self._question.sets)]

    def _shown(self, found: re.Match[str]) -> str:
        name = self._names.get(found[1])
        return VALUE_START + name + VALUE_END if name else found[0]

    def _answers(self, values: Sequence[float]) -> str:
        self._question.lose(_NO_WORKING)
        return self._listed("result", values)

    def _listed(self, name: str, values: Sequence[float]) -> str:
        return self._column(name, [Decimal(f"{each:.12g}") for each in values])

    def _column(self, wanted: str, values: Sequence[Decimal]) -> str:
        name = re.sub(r"^(?![A-Za-z])", "x", re.sub(r"\W", "_", anyascii(wanted)))
        taken = {*FUNCTIONS, *CONSTANTS, *self._question.sets[0]}
        while name in taken or iskeyword(name):
            name += "1"
        for numbers, value in zip(self._question.sets, values, strict=True):
            numbers[name] = value
        return name
