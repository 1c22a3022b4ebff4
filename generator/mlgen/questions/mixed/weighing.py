"""What a slot's points are for, learnt from one exercise that no paper has."""

from collections.abc import Iterable
from functools import cache

from msgspec.structs import replace

from mlgen.families.bank import Bank
from mlgen.languages import ENGLISH
from mlgen.model.exercise import Exercise
from mlgen.model.paper import Slot
from mlgen.model.shares import points_by_asks
from mlgen.questions.kind import Destination, Taken, UnsuitedFamilyError, rescaled
from mlgen.questions.registry import kind_of


class SlotWeights:
    def __init__(self, bank: Bank) -> None:
        self.bank = bank
        self._sample, self._points = cache(self._drawn), cache(self._worked_out)

    def points(self, slots: Iterable[Slot]) -> tuple[float, float]:
        """Those for substitution, and all of them."""
        pairs = [*map(self._points, slots)]
        return round(sum(each[0] for each in pairs), 6), round(sum(each[1] for each in pairs), 6)

    def excess(self, *slots: Slot) -> float:
        """How many more points are for substitution than for anything else."""
        computed, total = self.points(slots)
        return 2 * computed - total

    def minutes(self, slots: Iterable[Slot]) -> int:
        return sum(self._exercise(slot).minutes for slot in slots)

    def is_possible(self, slot: Slot) -> bool:
        try:
            self._exercise(slot)
        except UnsuitedFamilyError:
            return False
        return True

    def _worked_out(self, slot: Slot) -> tuple[float, float]:
        exercise = self._exercise(slot)
        exercise = rescaled(exercise, slot.points) if slot.points else exercise
        return points_by_asks([exercise]).get("compute", 0), exercise.points

    def _exercise(self, slot: Slot) -> Exercise:
        """An exam file's own words change no label, and need not be English."""
        bare = replace(slot, occurrence=0, points=None, phrases=(), prompts=(), is_mixed=False)
        return self._sample(bare)

    def _drawn(self, slot: Slot) -> Exercise:
        to, taken = Destination(("mixed",), ENGLISH, ()), Taken((), (), allow_repeats=True)
        return next(kind_of(slot).draw(slot, self.bank, [to], taken)).exercise
