"""A family as Canvas question groups, each of which asks the same thing of every variant.

Groups draw apart from each other, so an item has its whole stem and the prompts before its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mlgen.export.accepted_ranges import Span, span_of
from mlgen.export.exercise_html import ExerciseHtml
from mlgen.export.items import ExportItem, Offer, Place, UnexportableError, places_of, spellings_of
from mlgen.languages import ENGLISH, load_language
from mlgen.model.exercise import Exercise
from mlgen.model.points import shared_out
from mlgen.planning.variant_options import Grouping
from mlgen.questions.choice.distractors import is_wrong_number
from mlgen.questions.registry import kind_of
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
_BONUS = "Canvas has no bonus marks, so these are worth 0 until you add points by hand"


@dataclass(frozen=True)
class Item:
    """Options are in HTML, and named menus in plain text. `type` is Canvas's name for it."""

    type: str
    text: str
    solution: str
    number: Span | None = None
    options: Sequence[Offer] = ()
    spellings: Sequence[str] = ()
    menus: Sequence[tuple[str, Sequence[Offer]]] = ()

    @property
    def html(self) -> str:
        """All but the options' feedback, which the solution repeats."""
        return "".join([self.text, self.solution, *(each.text for each in self.options)])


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
        self.texts = [ExerciseHtml(each, "images", with_formulas) for each in variants]

    def groups(self, grouping: Grouping) -> Iterator[Group]:
        parts, title = self._model.parts, plain_text(self._model.title)
        is_whole = grouping == "exercise" or kind_of(self._model).is_asked_whole
        joined = [i for i, part in enumerate(parts) if is_whole and self._suits_menus(i)]
        joined = [index for index in joined if not parts[index].is_bonus]
        for index, part in enumerate(parts):
            if index in joined[1:]:
                continue
            together = joined if index in joined else [index]
            letters = ", ".join(self._language.letter(parts[each].label) for each in together)
            name = title if len(together) == len(parts) else f"{title} ({letters})"
            asked = places_of(self._model, together)
            points = sum(parts[each].points for each in together if not part.is_bonus)
            if (
                len(asked) == 1
                or (grouping != "answer" and self._suits_menus(index))
                or together[1:]
            ):
                yield self._group(name, points, asked)
                continue
            shares = shared_out(points, [1] * len(asked)) if points else [0] * len(asked)
            for place, share in zip(asked, shares, strict=True):
                yield self._group(f"{name} {place.blank + 1}", share, [place])

    def _suits_menus(self, part: int) -> bool:
        kinds = {blank.kind for blank in self._model.parts[part].blanks}
        return not (kinds & {"word", "prose"} or self._variants[0].has_statements(part))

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
            if self._model.parts[place.part].is_bonus:
                yield _BONUS, letter
            if power:
                yield _SCALED, letter
            elif power is None and kinds - {"choice", "letters", "word", "prose"}:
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
        solution = texts.solution(range(asked[-1].part + 1), afterword)
        if number:
            return Item("numerical", text, solution, number)
        if len(asked) > 1:
            named = [(menus[each], _menu(variant, texts, each)) for each in asked]
            return Item("multiple_dropdowns", text, solution, menus=named)
        blank = variant.blank(asked[0])
        if blank.kind == "prose":
            return Item("essay", text, solution)
        if blank.kind == "word":
            return Item("short_answer", text, solution, spellings=spellings_of(blank))
        options = [
            each._replace(text=texts.option(each), feedback=texts.fragment(each.feedback))
            for each in variant.offers(asked[0])
        ]
        # Canvas knows only the English words for true and false.
        is_verdict = variant.is_true_or_false(asked[0]) and self._language.code == ENGLISH
        single = "true_false" if is_verdict else "multiple_choice"
        kind = "multiple_answers" if blank.kind == "letters" else single
        return Item(kind, text, solution, options=options)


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


def _menu(variant: ExportItem, texts: ExerciseHtml, place: Place) -> list[Offer]:
    options = [
        offer._replace(text=plain_text(offer.text), feedback=texts.fragment(offer.feedback))
        for offer in variant.offers(place)
    ]
    if len({option.text for option in options}) < len(options):
        raise UnexportableError("two options read alike in a menu, which cannot show maths")
    return options
