"""A question file's draws and formulas as a family, so that the solver treats it like any other."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, cast

import msgspec

from mlgen.families.family import Family
from mlgen.families.listing import FamilyMetadata
from mlgen.languages import load_language
from mlgen.questions.own.expression_blanks import ExpressionComposer
from mlgen.questions.own.formulas import Formula, Lookup
from mlgen.questions.own.functions import CONSTANTS, Value
from mlgen.questions.own.number_text import as_printed
from mlgen.questions.own.placeholders import filled
from mlgen.questions.own.question import Question, read_question
from mlgen.questions.own.settings import FORMAT
from mlgen.questions.own.solving import Solving, defined
from mlgen.solver.draws import Draw, Redraw
from mlgen.solver.expression import Num, num
from mlgen.solver.givens import Givens
from mlgen.solver.numbers import as_decimal, round_places

# With fewer sets of numbers than this, papers cannot spare a tenth for practice.
_ENOUGH_TO_SHARE = 200


class QuestionFamily(Family):
    def __init__(self, question: Question) -> None:
        self.question, numbers = question, question.numbers
        self.id, self.folder, self.unworded_givens = question.file, Path(question.file), ()
        is_shared = numbers.combinations >= _ENOUGH_TO_SHARE
        share: Literal["numbers", "none"] = "numbers" if is_shared else "none"
        self.metadata = FamilyMetadata(FORMAT, "medium", 1, 1, ("",), "", "", practice=share)
        fields = [x for draw in numbers.draws for x in zip(draw.names, draw.types, strict=True)]
        given_type = msgspec.defstruct("Given", fields, bases=(Givens,), frozen=True)
        self._given_type = cast(type[Givens], given_type)
        self.draw = self._draw
        self.solve = lambda given, work: Solving(question, self.plain_values(given), work).run()

    def place_of(self, function: Callable[..., object]) -> str:
        return self.question.file

    def expression_answers(self, given: Givens) -> list[str]:
        return ExpressionComposer(self.question, self.plain_values(given)).answers()

    def plain_values(self, given: Givens) -> Lookup:
        """Each name's value, with no working."""

        @cache
        def lookup(name: str) -> Value:
            if name in given.__struct_fields__:
                value = getattr(given, name)
                return value if isinstance(value, str) else num(value)
            if name not in self.question.numbers.definitions:
                return CONSTANTS[name]
            value = _worked_out(self.question.numbers.definitions[name].formula, lookup)
            if not isinstance(value, Num):
                return value
            return num(as_printed(value.value) if name in self.question.told.given else value.value)

        return lookup

    def failed_condition(self, lookup: Lookup) -> Formula | None:
        for condition in self.question.numbers.conditions:
            with suppress(ArithmeticError, ValueError):
                if condition.holds(lookup):
                    continue
            return condition
        return None

    def require_fit(self, given: Givens) -> None:
        """Raises Redraw unless the conditions hold, formulas have values and options differ."""
        if failed := self.failed_condition(lookup := self.plain_values(given)):
            line = failed.place.line
            raise Redraw(f"the condition on line {line} fails; loosen it, or change the numbers")
        question = self.question
        for name in question.numbers.definitions:
            lookup(name)
        for formula in question.placeholders:
            _worked_out(formula, lookup)
        for formula in question.told.rounded:
            with defined(formula):
                _refuse_lost_digits(formula, lookup)
        ExpressionComposer(question, lookup).require_values()
        language = load_language(question.language)
        for options in (part.options for part in question.parts):
            if question.numbers.names and any("{{" in each.text for each in options):
                texts = [filled(each, question.numbers, lookup, language) for each in options]
                bare = {re.sub(r"[$ {}]", "", each).replace("−", "-") for each in texts}
                if len(bare) < len(texts):
                    line = options[0].line
                    raise Redraw(f"two of the options from line {line} are the same; change one")

    def _draw(self, random: Draw) -> Givens:
        draws = self.question.numbers.draws
        given = self._given_type(*(cell for draw in draws for cell in draw.draw(random)))
        self.require_fit(given)
        return given


@lru_cache(maxsize=512)
def question_family(file: str, text: str) -> QuestionFamily:
    return QuestionFamily(read_question(file, text))


def _worked_out(formula: Formula, lookup: Lookup) -> Value:
    with defined(formula):
        return formula.value(lookup)


def _refuse_lost_digits(formula: Formula, lookup: Lookup) -> None:
    for number, places in formula.arguments("round", lookup):
        if round_places(number.value, int(places)) != as_decimal(number.value):
            raise formula.place.error(
                "students would get this number rounded, while the key uses all of it. Round it "
                f"under ## Numbers, as in y = {formula.text}, then print y and work from y."
            )
