"""One variant of an exercise, ready to export, and the choices that can stand for its blanks."""

from collections.abc import Container, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from mlgen.languages import load_language
from mlgen.marking.reading.notation import without_markup
from mlgen.marking.reading.words import plain_spellings
from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Blank, Exercise, Part, Slip
from mlgen.questions.choice import as_choice, rekeyed
from mlgen.questions.registry import kind_of
from mlgen.support.errors import FamilyError

_ATTEMPTS = 10

_AS_ESSAY = "These are essays for you to mark, with any solution and rubric beside them"
_EXACT_WORDS = (
    "The site takes a word only as your file spells it, and leaves no near miss to review"
)
_PART_MARKS = "Unlike on paper, a right tick in these earns a share, and a wrong one cancels it"
_BY_KIND = {"prose": _AS_ESSAY, "word": _EXACT_WORDS, "letters": _PART_MARKS}


class UnexportableError(Exception):
    """The format cannot hold this family. The message says why, and can follow "because"."""


class UnexportableVariantError(UnexportableError):
    """The fault is this variant's alone."""

    def __init__(self, reason: str, item: "ExportItem") -> None:
        super().__init__(reason)
        self.item = item


class Place(NamedTuple):
    """Where a blank is in its exercise."""

    part: int
    blank: int


class Offer(NamedTuple):
    """An option of a choice, and the slip that leads to it, if any."""

    text: str
    is_right: bool
    slip: Slip | None
    feedback: str = ""
    # For a statement, which its solution calls by this letter.
    letter: str = ""


@dataclass(frozen=True)
class ExportItem:
    exercise: Exercise
    # The variant's stream, from which wrong options are drawn.
    path: tuple[str | int, ...]
    # For an exercise in another language: options are drawn with an eye on the English wording.
    english: Exercise | None = None
    # The data address of each picture, by its digest.
    images: Mapping[str, str] = field(default_factory=dict)

    def blank(self, place: Place) -> Blank:
        return self.exercise.parts[place.part].blanks[place.blank]

    def has_statements(self, part: int) -> bool:
        layout, _ = kind_of(self.exercise).pose(self.exercise.parts[part], self.exercise)
        return layout == "statements"

    def is_true_or_false(self, place: Place) -> bool:
        say = load_language(self.exercise.language).say
        offered = [(option.value, option.text) for option in self.blank(place).options]
        return offered == [(True, say("true")), (False, say("false"))]

    def differences(self) -> list[tuple[str, str]]:
        """How any site treats a part unlike a paper does, with the part's letter."""
        blanks = ((part, blank) for part in self.exercise.parts for blank in part.blanks)
        return [(_BY_KIND[b.kind], part.label) for part, b in blanks if b.kind in _BY_KIND]

    def offers(self, place: Place) -> list[Offer]:
        """A blank's own options, or four values for a number."""
        part = self.exercise.parts[place.part]
        feedback = kind_of(self.exercise).option_feedback(part)
        if not self.blank(place).options:
            part = next(each for each in self._as_choice.parts if each.label == part.label)
        blank, slipped, offers = part.blanks[place.blank], own_slips_first(part), []
        for option in blank.options:
            value, is_several = option.value, blank.kind == "letters"
            is_right = value in blank.answer if is_several else accepts(blank, value)
            slips = (s for s in slipped if part.by_blank(s.answer)[place.blank] == value)
            slip = None if is_right or is_several else next(slips, None)
            letter = str(value) * self.has_statements(place.part)
            offers.append(Offer(option.text, is_right, slip, feedback.get(value, ""), letter))
        return offers

    @cached_property
    def _as_choice(self) -> Exercise:
        source = self.english or self.exercise
        parts = [part for part in source.parts if part.blanks[0].kind not in _BY_KIND]
        for attempt in range(_ATTEMPTS):
            with suppress(FamilyError):  # the options are drawn, and another draw may find room
                drawn = as_choice(replace(source, parts=parts), *self.path, attempt)
                return rekeyed(drawn, self.exercise) if self.english else drawn
        raise UnexportableVariantError("an answer leaves no room for four distinct options", self)


def spellings_of(blank: Blank) -> list[str]:
    """A site overlooks only case, so each is also listed without its hyphens and spaces."""
    written = [without_markup(each).strip("`") for each in (blank.answer, *blank.also)]
    plain = [each for each in plain_spellings(blank) if "$" not in each]
    found: dict[str, str] = {}
    for each in (*written, *plain, *(each.replace(" ", "") for each in plain)):
        found.setdefault(each.lower(), each)
    return [*found.values()]


def own_slips_first(part: Part) -> list[Slip]:
    return sorted(part.slips, key=lambda slip: slip.inherited)


def places_of(exercise: Exercise, parts: Container[int] | None = None) -> list[Place]:
    return [
        Place(number, index)
        for number, part in enumerate(exercise.parts)
        if parts is None or number in parts
        for index in range(len(part.blanks))
    ]
