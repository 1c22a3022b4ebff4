"""A question's formulas with one paper's numbers in them: blanks, slips and how to type them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from mlgen.expressions.comparing import likeness
from mlgen.expressions.folding import folded
from mlgen.expressions.parsing import parsed, readings
from mlgen.expressions.printing import as_tex, as_text, shape
from mlgen.expressions.records import ExpressionRules, Follows, Replacements, Symbol
from mlgen.expressions.tokens import UnreadableError, plain
from mlgen.expressions.tree import Tree, fraction, names_in, substituted
from mlgen.languages import load_language
from mlgen.model.exercise import Blank, Slip
from mlgen.questions.own.expression_answers import Derived, Expression
from mlgen.questions.own.formulas import Lookup
from mlgen.questions.own.passage import Passage
from mlgen.questions.own.question import Question
from mlgen.questions.own.solving import Undefined
from mlgen.questions.own.symbols import symbol_of
from mlgen.solver.expression import Num
from mlgen.text.spans import spans

Filler = Callable[[Passage], str]

_OTHER_LOGS = re.compile(r"log_?\{?(?:2|10)|\\lg\b|\bbits?\b|\bbase[ -](?:2|10|two|ten)")


class ExpressionComposer:
    def __init__(self, question: Question, lookup: Lookup) -> None:
        self._question, self._lookup = question, lookup
        self._language = load_language(question.language)
        self._answers = [each for part in question.parts for each in part.expressions]

    def answers(self) -> list[str]:
        return [as_text(self._with_numbers(each.tree, each.place)) for each in self._answers]

    def require_values(self) -> None:
        """Raises Redraw if an answer cannot be marked with these numbers."""
        for answer in self._answers:
            if likeness(key := self._key(answer), key, self._symbols) != "same":
                raise Undefined(
                    f"the formula on line {answer.place.line} has no value for most values of its "
                    "symbols; change it, or their ranges"
                )

    def blanks(self, answers: Sequence[Expression], read: str, filled: Filler) -> list[Blank]:
        """`read` is all that the student has read by then."""
        blanks = []
        for answer in answers:
            key, label = self._key(answer), filled(answer.place.with_text(answer.label))
            equal = dict.fromkeys(map(as_text, equal_to(key, read, self._symbols)))
            rules = ExpressionRules(
                self._symbols,
                answer.terms,
                tuple(each for each in equal if shape(each) != shape(as_text(key))),
                self._has_other_logs,
                answer.name,
                self._follows(answer.follows) if answer.follows else None,
                answer.stands_alone,
            )
            label = label or f"${symbol_of(answer.name)} =$" * bool(answers[1:])
            blanks.append(
                Blank("expression", label, as_text(key), 0, self._shown(key), expression=rules)
            )
        return blanks

    def slips(self, answers: Sequence[Expression], filled: Filler) -> Iterator[Slip]:
        """But for those that these numbers make right, or the same as an earlier one."""
        keys = [as_text(self._key(each)) for each in answers]
        for place, answer in enumerate(answers):
            seen = [self._key(answer)]
            for number, (tree, explanation) in enumerate(answer.slips, 1):
                with suppress(Undefined):
                    own = self._with_numbers(tree, explanation)
                    if all(likeness(x, own, self._symbols) in ("different", "near") for x in seen):
                        seen.append(own)
                        texts = [*keys[:place], as_text(own), *keys[place + 1 :]]
                        whole, name = texts if texts[1:] else texts[0], f"{place + 1}.{number}"
                        name = f"{answer.name} {name}".strip()
                        yield Slip(name, whole, self._shown(own), filled(explanation))

    def how_to_type(self) -> str:
        if not self._answers:
            return ""
        say, declared = self._language.say, self._question.numbers.symbols.values()
        listed = []
        for each in declared:
            remarks = [say("whole_symbol")] * each.symbol.is_whole
            remarks += [say("typed_as", name=f"`{each.symbol.name}`")] * (len(each.symbol.name) > 1)
            listed.append(f"${each.domain}$" + f" ({', '.join(remarks)})" * bool(remarks))
        logs = say("name_the_base" if self._has_other_logs else "log_is_natural")
        return f"{say('how_to_type_formulas', symbols='; '.join(listed))} {logs}"

    def terms_note(self, blanks: Sequence[Blank]) -> list[str]:
        """Each names its box, unless it holds for all."""
        tex, notes = {each.name: f"${each.tex}$" for each in self._symbols}, []
        is_constant = [not names_in(parsed(x.answer, (*tex,))) & tex.keys() for x in blanks]
        limits = [
            blank.expression.terms if blank.expression and not constant else ()
            for blank, constant in zip(blanks, is_constant, strict=True)
        ]
        for blank, terms in (each for each in zip(blanks, limits, strict=True) if each[1]):
            box = f"{blank.label.replace(' =$', '$').rstrip(':?= ')}: " * (len({*limits}) > 1)
            listed = ", ".join(tex[name] for name in terms)
            notes.append(box + self._language.say("in_terms_of", symbols=listed))
        return [*dict.fromkeys(notes), *[self._language.say("give_exactly")] * any(is_constant)]

    @cached_property
    def _symbols(self) -> tuple[Symbol, ...]:
        top = self._question.statement
        return tuple(
            replace(x.symbol, means=as_text(self._with_numbers(x.means, top)) if x.means else "")
            for x in self._question.numbers.symbols.values()
        )

    @cached_property
    def _has_other_logs(self) -> bool:
        question = self._question
        texts = [question.statement.text, *(part.prompt.text for part in question.parts)]
        texts += [as_text(each.tree) for each in self._answers]
        return bool(_OTHER_LOGS.search("\n".join(texts)))

    def _key(self, answer: Expression) -> Tree:
        key = self._with_numbers(answer.tree, answer.place)
        try:
            return readings(as_text(key), (*self._question.numbers.symbols,)).likely[0]
        except UnreadableError:
            raise answer.place.error("this formula is too long for students to type.") from None

    def _follows(self, derived: Derived) -> Follows:
        def text(tree: Tree) -> str:
            return as_text(self._with_numbers(tree, derived.place))

        def texts(pairs: list[tuple[str, Tree]]) -> Replacements:
            return tuple((name, text(tree)) for name, tree in pairs)

        at = tuple((name, source, texts(pairs)) for name, source, pairs in derived.at)
        return Follows(
            derived.operation, text(derived.tree), derived.symbol, texts(derived.where), at
        )

    def _with_numbers(self, tree: Tree, place: Passage) -> Tree:
        values = {}
        for name in names_in(tree).intersection(self._question.numbers.names):
            if not isinstance(found := self._lookup(name), Num):
                raise place.error(f"'{name}' is used in a formula, but is not a number.")
            if isinstance(value := found.value, float):
                raise place.error(
                    f"'{name}' has no exact value, so students cannot type it. Write its own "
                    "formula in its place, or print it in the question."
                )
            values[name] = fraction(value)
        try:
            return folded(substituted(tree, values))
        except ZeroDivisionError:
            reason = f"the formula on line {place.line} divides by zero; change it, or its numbers"
            raise Undefined(reason) from None

    def _shown(self, tree: Tree) -> str:
        return f"${as_tex(tree, self._symbols)}$"


def equal_to(key: Tree, markdown: str, symbols: tuple[Symbol, ...]) -> Iterator[Tree]:
    """The formulas of a text, and the sides of its equations, that have the key's value."""
    names = tuple(each.name for each in symbols)
    for start, end, _ in spans(markdown):
        for side in re.split(r"=|\\q?quad", plain(markdown[start:end])):
            with suppress(UnreadableError):
                tree = readings(side.strip(" ,."), names).likely[0]
                if likeness(key, tree, symbols) == "same":
                    yield tree
