"""A family as Canvas question groups, each of which asks the same thing of every variant.

Groups draw apart from each other, so an item has its whole stem and the prompts before its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from mlgen.export.accepted_ranges import Span, span_of
from mlgen.export.exercise_html import ExerciseHtml
from mlgen.export.items import ExportItem, Offer, Place, UnexportableError, places_of
from mlgen.languages import load_language
from mlgen.model.exercise import Exercise
from mlgen.model.points import shared_out
from mlgen.planning.variant_options import Grouping
from mlgen.questions.choice.distractors import is_wrong_number
from mlgen.render.formulas import plain_text
from mlgen.solver.numbers import as_decimal, decimal_tex, round_places

_PLACES = 4
# With a finer tolerance, rounding to four places would move the range by too much of its width.
_FINEST_TOLERANCE = as_decimal(0.0005)
_POWERS = (0, *range(2, 13))
# Canvas replaces a text of over 16,384 characters, counted after it has lengthened the links.
_LONGEST_TEXT = 15_500

_SCALED = "Canvas keeps four decimals, so students multiply these by a stated power of ten"
_NEAR_ZERO = "Canvas reads stray text as 0, so these, which can be 0, are chosen from four"
_AS_CHOICE = "Canvas has no box for a vector or a matrix, so these are chosen from four"
_AS_MENUS = "A Canvas question has one box at most, so the numbers of these are chosen from menus"


@dataclass(frozen=True)
class Item:
    """It has a number to type, or options in HTML, or named menus of plain text."""

    text: str
    solution: str
    number: Span | None = None
    options: Sequence[Offer] = ()
    menus: Sequence[tuple[str, Sequence[Offer]]] = ()


@dataclass(frozen=True)
class Group:
    title: str
    points: float
    items: list[Item]
    # What was converted and why, with the letter of its part.
    conversions: list[tuple[str, str]]


class Grouper:
    def __init__(self, variants: Sequence[ExportItem], with_formulas: bool) -> None:
        self._variants, self._model = variants, variants[0].exercise
        self._language = load_language(self._model.language)
        if any(_layout(each.exercise) != _layout(self._model) for each in variants):
            raise UnexportableError("its variants differ in their parts, blanks or points")
        self.texts = [ExerciseHtml(each.exercise, "images", with_formulas) for each in variants]

    def groups(self, grouping: Grouping) -> Iterator[Group]:
        places, title = places_of(self._model), plain_text(self._model.title)
        if grouping == "exercise":
            yield self._group(title, self._model.points, places)
            return
        for index, within in groupby(places, lambda place: place.part):
            part, asked = self._model.parts[index], list(within)
            name = f"{title} ({self._language.letter(part.label)})"
            if grouping == "part" or len(asked) == 1:
                yield self._group(name, part.points, asked)
                continue
            for place in asked:
                points = shared_out(part.points, [1] * len(asked))[place.blank]
                yield self._group(f"{name} {place.blank + 1}", points, [place])

    def _group(self, title: str, points: float, asked: list[Place]) -> Group:
        """The form is the same for all variants, or it would hint at the answer."""
        power = self._power(asked[0]) if len(asked) == 1 else None
        items = [
            self._item(variant, texts, asked, power)
            for variant, texts in zip(self._variants, self.texts, strict=True)
        ]
        if any(len(item.text) > _LONGEST_TEXT for item in items):
            raise UnexportableError("its text is longer than Canvas allows")
        return Group(title, points, items, [*self._conversions(asked, power)])

    def _kinds(self, place: Place) -> set[str]:
        return {variant.blank(place).kind for variant in self._variants}

    def _power(self, place: Place) -> int | None:
        """The least power of ten at which a box marks every variant rightly; None if none does."""
        if not self._kinds(place) <= {"number", "count"}:
            return None
        fitting = (p for p in _POWERS if all(_fits(each, place, p) for each in self._variants))
        return next(fitting, None)

    def _conversions(self, asked: list[Place], power: int | None) -> Iterator[tuple[str, str]]:
        for place in asked:
            kinds, letter = self._kinds(place), self._model.parts[place.part].label
            if power:
                yield _SCALED, letter
            elif power is None and kinds != {"choice"}:
                alone = _NEAR_ZERO if kinds <= {"number", "count"} else _AS_CHOICE
                yield (alone if len(asked) == 1 else _AS_MENUS), letter

    def _item(
        self, variant: ExportItem, texts: ExerciseHtml, asked: list[Place], power: int | None
    ) -> Item:
        factor = f"${decimal_tex(as_decimal(10**power))}$" if power else ""
        menus = {place: f"answer{number}" for number, place in enumerate(asked, 1)}
        text = texts.question(
            "item.html", asked=asked, menus=menus, is_typed=power is not None, factor=factor
        )
        number, afterword = None, ""
        if power is not None:
            number = _span(variant, asked[0]).scaled(power).rounded(_PLACES)
            typed = f"${decimal_tex(number.centre.normalize())}$"
            afterword = texts.words("scaled_answer", factor=factor, typed=typed) if power else ""
        solution = texts.solution(asked[-1].part + 1, afterword)
        if number:
            return Item(text, solution, number)
        if len(asked) == 1:
            offers = variant.offers(asked[0])
            options = [each._replace(text=str(texts.html.inline(each.text))) for each in offers]
            return Item(text, solution, options=options)
        return Item(text, solution, menus=[(menus[each], _menu(variant, each)) for each in asked])


def _layout(exercise: Exercise) -> list[tuple[str, int, float]]:
    return [(part.name, len(part.blanks), part.points) for part in exercise.parts]


def _span(variant: ExportItem, place: Place) -> Span:
    blank = variant.blank(place)
    return span_of(blank.answer, blank.tolerance, blank.bounds)


def _fits(variant: ExportItem, place: Place, power: int) -> bool:
    """Whether four decimals keep the range, and keep out of it every slip and 0."""
    exact, part = _span(variant, place).scaled(power), variant.exercise.parts[place.part]
    if 0 < exact.margin < _FINEST_TOLERANCE:
        return False
    slipped = (part.by_blank(slip.answer)[place.blank] for slip in part.slips)
    wrong = [0, *(each for each in slipped if is_wrong_number(variant.blank(place), each))]
    kept = exact.rounded(_PLACES)
    return not any(kept.holds(round_places(each * 10**power, _PLACES)) for each in wrong)


def _menu(variant: ExportItem, place: Place) -> list[Offer]:
    options = [offer._replace(text=plain_text(offer.text)) for offer in variant.offers(place)]
    if len({option.text for option in options}) < len(options):
        raise UnexportableError("two options read alike in a menu, which cannot show maths")
    return options
