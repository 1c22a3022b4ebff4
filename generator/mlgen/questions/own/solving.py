"""A question's formulas, worked on the solver's sheet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from string import ascii_lowercase

from mlgen.model.statistical_tables import MOST_FREEDOM, UPPER_TAILS
from mlgen.questions.own.answers import Result
from mlgen.questions.own.formulas import Formula, Lookup
from mlgen.questions.own.functions import CONSTANTS, TABLES, Value
from mlgen.questions.own.question import Question
from mlgen.questions.own.symbols import symbol_of
from mlgen.solver.draws import Redraw
from mlgen.solver.expression import Num, comparisons
from mlgen.solver.functions import in_any_order
from mlgen.solver.sheet_entries import Decision
from mlgen.solver.work import Work
from mlgen.text.spans import PLACEHOLDER, spans

# A longer formula has too many orders to try.
_MOST_REORDERED = 25
_FAILURES: dict[type, str] = {
    ZeroDivisionError: "divides by zero",
    OverflowError: "is too large or too small",
}


class Undefined(Redraw, ArithmeticError):  # noqa: N818
    """A formula has no value: a draw is turned down, and a student's values lead nowhere."""


class Unfair(str):
    """An objection that stops even a question with no other numbers to draw."""

    __slots__ = ()


class Solving:
    """One run. A definition becomes a step when an answer first needs it."""

    def __init__(self, question: Question, plain: Lookup, work: Work) -> None:
        self._question, self._plain, self._work = question, plain, work
        self._definitions, self._given = question.numbers.definitions, question.told.given
        self._steps: dict[str, Num | Decision | str] = {}

    def run(self) -> None:
        for label, part in zip(ascii_lowercase, self._question.parts, strict=False):
            places = enumerate(part.results, 1)
            if answers := [self._answer(each, f"{label}.{place}") for place, each in places]:
                self._work.ask(label, *answers, points=part.points or 1)

    def _answer(self, result: Result, place: str) -> Num | Decision:
        if result.name and result.name not in self._given:
            formula = self._definitions[result.name].formula
            found = self._step(result.name, formula, symbol_of(result.name))
        else:
            found = self._step(place, formula := result.formula, "")
        if isinstance(found, str):
            raise formula.place.error(
                f"'{found[:40]}' is text, and not a plain number. To ask for a word, put it in "
                'quotes, as in "{{ name }}".'
            )
        if isinstance(found, Num) and result.tolerance is not None:
            self._weigh_range(result, found)
        return found

    def _weigh_range(self, result: Result, answer: Num) -> None:
        size, width = abs(float(answer)), result.width(float(answer))
        require, named = self._work.require, f"the ± on line {result.formula.place.line}"
        behind = self._question.numbers.behind(result.formula.names, self._given) - self._given
        formulas = [self._definitions[name].formula for name in behind & self._definitions.keys()]
        if result.tolerance:
            require(bool(width), Unfair(f"{named} is a share of 0; give it without %"))
        else:
            is_writable = not isinstance(answer.value, float)
            require(is_writable, Unfair(f"{named} is 0, and the answer has no end; widen it"))
        if any(TABLES.keys() & each.functions for each in (result.formula, *formulas)):
            reason = f"{named} is finer than the printed table; widen it, or leave it out"
            require(width >= answer.error, Unfair(reason))
        require(not 0 < size <= width, f"{named} lets 0 pass for the answer; narrow it")

    def _lookup(self, name: str) -> Value:
        definition = None if name in self._given else self._definitions.get(name)
        if definition and (name in self._steps or not definition.formula.is_literal):
            found = self._step(name, definition.formula, symbol_of(name))
            return bool(found) if isinstance(found, Decision) else found
        with _comparisons_unnoted():
            value = self._plain(name)
        if isinstance(value, Num) and value is not CONSTANTS["pi"]:
            return self._work.let(symbol_of(name), value.value)
        return value

    def _step(self, name: str, formula: Formula, symbol: str) -> Num | Decision | str:
        if name not in self._steps:
            with defined(formula):
                if sides := formula.comparison(self._lookup):
                    self._steps[name] = self._work.compare(name, *sides)
                elif isinstance(value := formula.value(self._lookup), Num):
                    is_short = len(value.nodes()) <= _MOST_REORDERED
                    value = in_any_order(value) if is_short else value
                    self._steps[name] = self._work.step(name, symbol, value)
                else:
                    is_decision = isinstance(value, bool)
                    self._steps[name] = (
                        self._work.decide(name, value) if is_decision else str(value)
                    )
                self._require_table_entries(formula)
        return self._steps[name]

    def _require_table_entries(self, formula: Formula) -> None:
        for function, table in TABLES.items():
            if most := MOST_FREEDOM.get(table):
                for freedom, tail in formula.arguments(function, self._lookup):
                    self._work.require(
                        freedom.value in range(1, most + 1) and float(tail) in UPPER_TAILS,
                        Unfair(
                            f"line {formula.place.line} needs an entry that the printed table "
                            f"lacks; keep to 1 to {most} degrees of freedom and the tails "
                            f"{', '.join(map(str, UPPER_TAILS))}, or print the value"
                        ),
                    )


def is_named_in(text: str, name: str) -> bool:
    """In words or as a symbol. Between {{ and }}, students do not see it."""
    text = PLACEHOLDER.sub(" ", text)
    if name in ("a", "A", "I"):
        text = " ".join(text[start:end] for start, end, _ in spans(text))
    forms = (name, symbol_of(name).replace(r"\text", ""))
    either = "|".join(r"[\W_]{0,3}".join(re.findall(r"[A-Za-z]+|\d+", each)) for each in forms)
    flags = re.IGNORECASE if name[1:] else re.NOFLAG
    return bool(re.search(rf"(?<![A-Za-z'’])(?:{either})(?![A-Za-z0-9])", text, flags))


@contextmanager
def defined(formula: Formula) -> Iterator[None]:
    try:
        yield
    except Undefined:
        raise
    except (ArithmeticError, ValueError) as error:
        failure = _FAILURES.get(type(error), "has no value")
        raise Undefined(
            f"the formula on line {formula.place.line} {failure}; change it, or its numbers"
        ) from None


@contextmanager
def _comparisons_unnoted() -> Iterator[None]:
    """Students do not make the comparisons that lead to a given."""
    token = comparisons.set(None)
    try:
        yield
    finally:
        comparisons.reset(token)
