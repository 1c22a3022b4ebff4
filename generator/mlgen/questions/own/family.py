"""A question file's draws and formulas as a family, so that the solver treats it like any other."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import msgspec

from mlgen.families.family import Family
from mlgen.families.listing import FamilyMetadata
from mlgen.questions.own.answers import Result
from mlgen.questions.own.formulas import CONSTANTS, Formula, Lookup
from mlgen.questions.own.formulas import Result as Value
from mlgen.questions.own.placeholders import as_printed
from mlgen.questions.own.question import FORMAT, Question, read_question
from mlgen.solver.draws import Draw, Redraw
from mlgen.solver.expression import Num, comparisons, num
from mlgen.solver.givens import Givens
from mlgen.solver.sheet_entries import Answer
from mlgen.solver.work import Work

# With fewer sets of numbers than this, papers cannot spare a tenth for practice.
_ENOUGH_TO_SHARE = 200
_GREEK = re.compile(
    "alpha|beta|[Gg]amma|[Dd]elta|epsilon|eta|[Tt]heta|kappa|[Ll]ambda|mu|nu|xi|pi|rho|[Ss]igma|tau"
    "|[Pp]hi|chi|[Pp]si|[Oo]mega"
)


class Undefined(Redraw, ArithmeticError):  # noqa: N818
    """A formula has no value: a draw is turned down, and a student's values lead nowhere."""


class QuestionFamily(Family):
    def __init__(self, question: Question) -> None:
        self.question, numbers = question, question.numbers
        self.id, self.folder, self.unworded_givens = question.file, Path(question.file), ()
        share = "numbers" if numbers.combinations >= _ENOUGH_TO_SHARE else "none"
        self.metadata = FamilyMetadata(FORMAT, "medium", 1, 1, ("",), "", "", practice=share)  # type: ignore[arg-type]
        fields = [
            each for draw in numbers.draws for each in zip(draw.names, draw.types, strict=True)
        ]
        self._given_type = msgspec.defstruct("Given", fields, bases=(Givens,), frozen=True)  # type: ignore[assignment]
        self.draw, self.solve = self._draw, self._solve
        asked = {result.name for part in question.parts for result in part.results}
        printed = set(question.printed_names())
        # What the paper prints is a given, however it was worked out.
        self._as_given = (printed & numbers.definitions.keys()) - asked

    def place_of(self, function: Callable[..., object]) -> str:
        return self.question.file

    def plain_values(self, given: Givens) -> Lookup:
        """Each name's value, with no working."""

        @cache
        def lookup(name: str) -> Value:
            if name in given.__struct_fields__:
                value = getattr(given, name)
                return value if isinstance(value, str) else num(value)
            if name not in self.question.numbers.definitions:
                return CONSTANTS[name]
            value = worked_out(self.question.numbers.definitions[name].formula, lookup)
            if not isinstance(value, Num):
                return value
            return num(as_printed(value.value) if name in self._as_given else value.value)

        return lookup

    def _draw(self, random: Draw) -> Givens:
        numbers = self.question.numbers
        given = self._given_type(*(cell for draw in numbers.draws for cell in draw.draw(random)))
        lookup = self.plain_values(given)
        for condition in numbers.conditions:
            holds = bool(worked_out(condition, lookup))
            random.require(holds, f"the condition on line {condition.place.line} fails")
        for name in numbers.definitions:
            lookup(name)
        return given

    def _solve(self, given: Givens, work: Work) -> None:
        definitions, plain = self.question.numbers.definitions, self.plain_values(given)
        steps: dict[str, Any] = {}

        def lookup(name: str) -> Value:
            formula = definitions[name].formula if name in definitions else None
            if formula and formula.names and name not in self._as_given:
                found = step(name, formula)
                return found if isinstance(found, Num | str) else bool(found)
            if name in steps and isinstance(steps[name], Num):
                return steps[name]  # type: ignore[no-any-return]
            with _comparisons_unnoted():
                value = plain(name)
            is_number = isinstance(value, Num) and value is not CONSTANTS["pi"]
            return work.let(symbol_of(name), value.value) if is_number else value  # type: ignore[union-attr]

        def step(name: str, formula: Formula, has_symbol: bool = True) -> Answer | str:
            if name not in steps:
                with _defined(formula):
                    if sides := formula.comparison(lookup):
                        steps[name] = work.compare(name, *sides)
                    elif isinstance(value := formula.value(lookup), Num):
                        steps[name] = work.step(name, symbol_of(name) * has_symbol, value)
                    else:
                        steps[name] = work.decide(name, value) if isinstance(value, bool) else value
            return steps[name]  # type: ignore[no-any-return]

        def answer(result: Result, place: str) -> Answer:
            formula = definitions[result.name].formula if result.name else result.formula
            found = step(result.name or place, formula, bool(result.name))
            if isinstance(found, str):
                raise formula.place.error('this is text. To ask for it, write "{{ NAME }}".')
            return found

        for label, part in zip(ascii_lowercase, self.question.parts, strict=False):
            if answers := [answer(each, f"{label}.{n}") for n, each in enumerate(part.results, 1)]:
                work.ask(label, *answers, points=part.points or 1)


@lru_cache(maxsize=512)
def question_family(file: str, text: str) -> QuestionFamily:
    return QuestionFamily(read_question(file, text))


def worked_out(formula: Formula, lookup: Lookup) -> Value:
    with _defined(formula):
        return formula.value(lookup)


def symbol_of(name: str) -> str:
    """TeX for a name, such as \\mu_{0} for mu_0 and \\bar{x} for xbar."""
    if accented := re.fullmatch(rf"([A-Za-z]|{_GREEK.pattern})_?(bar|hat)", name):
        return rf"\{accented[2]}{{{symbol_of(accented[1])}}}"
    if indexed := re.fullmatch(
        r"([A-Za-z]+)(\d+)|(\w+?)_([A-Za-z]|\d+)|([A-Za-z])_([A-Za-z]+)", name
    ):
        base, index = filter(None, indexed.groups())
        return f"{{{symbol_of(base)}}}_{{{index if index.isdigit() else symbol_of(index)}}}"
    if _GREEK.fullmatch(name):
        return f"\\{name}"
    return name if len(name) == 1 else r"\text{%s}" % name.replace("_", " ")  # noqa: UP031


@contextmanager
def _defined(formula: Formula) -> Iterator[None]:
    try:
        yield
    except Undefined:
        raise
    except (ArithmeticError, ValueError) as error:
        reasons: Mapping[type, str] = {
            ZeroDivisionError: "divides by zero",
            OverflowError: "is too large",
        }
        reason = reasons.get(type(error), "has no value")
        raise Undefined(f"the formula on line {formula.place.line} {reason}") from None


@contextmanager
def _comparisons_unnoted() -> Iterator[None]:
    """Students do not make the comparisons that lead to a given."""
    token = comparisons.set(None)
    try:
        yield
    finally:
        comparisons.reset(token)
