"""One variant of an exercise, ready to export, and the choices that can stand for its blanks."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Blank, Exercise, Part, Slip
from mlgen.questions.choice import as_choice, rekeyed
from mlgen.support.errors import FamilyError

_ATTEMPTS = 10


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


@dataclass(frozen=True)
class ExportItem:
    exercise: Exercise
    # The variant's stream, from which wrong options are drawn.
    path: tuple[str | int, ...]
    # For an exercise in another language: options are drawn with an eye on the English wording.
    english: Exercise | None = None

    def blank(self, place: Place) -> Blank:
        return self.exercise.parts[place.part].blanks[place.blank]

    def offers(self, place: Place) -> list[Offer]:
        """A decision's own options, or four values for any other blank."""
        exercise = self.exercise if self.blank(place).kind == "choice" else self._as_choice
        part = exercise.parts[place.part]
        blank, slipped, offers = part.blanks[place.blank], own_slips_first(part), []
        for option in blank.options:
            is_right = accepts(blank, option.value)
            slips = (s for s in slipped if part.by_blank(s.answer)[place.blank] == option.value)
            offers.append(Offer(option.text, is_right, None if is_right else next(slips, None)))
        return offers

    @cached_property
    def _as_choice(self) -> Exercise:
        for attempt in range(_ATTEMPTS):
            with suppress(FamilyError):  # the options are drawn, and another draw may find room
                drawn = as_choice(self.english or self.exercise, *self.path, attempt)
                return rekeyed(drawn, self.exercise) if self.english else drawn
        raise UnexportableVariantError("an answer leaves no room for four distinct options", self)


def own_slips_first(part: Part) -> list[Slip]:
    return sorted(part.slips, key=lambda slip: slip.inherited)


def places_of(exercise: Exercise) -> list[Place]:
    return [
        Place(number, index)
        for number, part in enumerate(exercise.parts)
        for index in range(len(part.blanks))
    ]
