"""The result is given, and the student finds a missing given, or where a decision flips."""

from contextlib import suppress
from fractions import Fraction

import msgspec

from mlgen.families.bank import Bank
from mlgen.families.variant import Variant
from mlgen.model.exercise import Exercise, Part
from mlgen.model.paper import Slot
from mlgen.model.view import Layout
from mlgen.questions.kind import Destination, Drawn, rescaled
from mlgen.questions.mending import CannotKeepError, not_recomputed
from mlgen.questions.reverse.declared import FILE, read_declared
from mlgen.questions.reverse.drawing import asked_by, drawn_reversal
from mlgen.questions.reverse.equation import UnsuitedError
from mlgen.questions.reverse.problem import Problem, Reversal, Setting
from mlgen.questions.reverse.wording import MINUTES, PART, POINTS, Writer
from mlgen.questions.shared_answers import Boxes
from mlgen.questions.worked import StoryNames, Worked, refuse_worked_parts
from mlgen.solver.expression import Num
from mlgen.support.errors import MlgenError

# The same on every paper, so that a class shares one plan of its pages.
_SPACE_MM = 55


class Reverse(Worked):
    """`issued` is an exercise that a paper has already, whose question must stay as it is."""

    def __init__(self, issued: Exercise | None = None) -> None:
        self._issued = issued
        self._last: tuple[Variant, Reversal] | None = None

    def points(self, slot: Slot, bank: Bank) -> float:
        _refuse_other_parts(slot)
        return POINTS

    def minutes(self, slot: Slot, bank: Bank) -> int:
        return MINUTES

    def is_solved(self, part: Part) -> bool:
        return False

    def pose(self, part: Part, exercise: Exercise) -> tuple[Layout, float]:
        return ("boxes", _SPACE_MM) if part.name == PART else super().pose(part, exercise)

    def can_ask(self, variant: Variant, slot: Slot) -> bool:
        with suppress(UnsuitedError):
            return bool(self._reversal(variant))
        return False

    def answers(self, variant: Variant, slot: Slot) -> str:
        reversal = self._reversal(variant)
        return reversal.problem.digest_with(reversal.target)

    def boxes(self, variant: Variant, names: StoryNames, slot: Slot) -> Boxes:
        return {(PART, 0): self._reversal(variant).blank}

    def adjust(self, stored: Drawn, before: Slot, slot: Slot, bank: Bank, to: Destination) -> Drawn:
        kind = Reverse(stored.exercise) if before.format == slot.format else self
        return Worked.adjust(kind, stored, before, slot, bank, to)

    def recompute(self, stored: Drawn, slot: Slot, bank: Bank) -> Drawn:
        try:
            return Worked.recompute(Reverse(stored.exercise), stored, slot, bank)
        except CannotKeepError as reason:
            raise not_recomputed(slot.family, reason) from None

    def in_slot(self, variant: Variant, names: StoryNames, slot: Slot, language: str) -> Exercise:
        _refuse_other_parts(slot)
        exercise = Writer(self._reversal(variant), names, slot, language).exercise()
        return rescaled(exercise, slot.points) if slot.points and not slot.is_extended else exercise

    def _reversal(self, variant: Variant) -> Reversal:
        """Kept for the last variant, which the sampler and the wording each ask about."""
        if not (last := self._last) or last[0] is not variant:
            found = _as_issued(variant, self._issued) if self._issued else drawn_reversal(variant)
            self._last = last = variant, found
        return last[1]


def _as_issued(variant: Variant, issued: Exercise) -> Reversal:
    steps = {step.name: step.value for step in issued.steps}
    setting = msgspec.convert(steps["setting"], Setting)
    if setting.asked != asked_by(read_declared(variant.family.listing)):
        raise CannotKeepError(f"{FILE} now has another unknown or result")
    try:
        problem = Problem(variant, setting)
        equals = problem.equation.equals
        reversal = Reversal(problem, Num(Fraction(steps["target"])) if equals is None else equals)
        _ = reversal.forward
    except UnsuitedError as reason:
        raise CannotKeepError(f"on some of them {reason}") from None
    return reversal


def _refuse_other_parts(slot: Slot) -> None:
    refuse_worked_parts(slot)
    if slot.add:
        raise MlgenError(
            f"Parts that 'add' puts after {slot.family} could give away what the format 'reverse' "
            "hides. Make them an exercise of their own, or choose another format."
        )
