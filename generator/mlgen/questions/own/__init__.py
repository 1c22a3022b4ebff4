"""A question from the instructor's own Markdown file. `Slot.family` is the file's path."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from mlgen.families.bank import Bank
from mlgen.families.variant import Variant, digest
from mlgen.model.exercise import Exercise, Part
from mlgen.model.paper import Slot
from mlgen.model.view import Layout
from mlgen.questions.kind import Destination, Drawn, QuestionKind, Taken, rescaled
from mlgen.questions.mending import refuse_other_parts
from mlgen.questions.own.composing import usual_minutes
from mlgen.questions.own.editing import givens_as_issued
from mlgen.questions.own.family import QuestionFamily, question_family
from mlgen.questions.own.variants import composed, variant_with
from mlgen.questions.shared_answers import Boxes, boxes_of, least_shared
from mlgen.questions.unique_sampler import OutOfVariantsError, UniqueSampler
from mlgen.questions.worked import asked_answers
from mlgen.support.errors import MlgenError

_LEAST_PROSE_MM, _PROSE_MM_A_POINT, _MOST_PROSE_MM = 30, 12, 160


class Own(QuestionKind):
    """A question that draws nothing has an empty fingerprint."""

    has_numbers = has_solver = is_written = is_from_file = True
    instruction = "answer_concepts"

    def family(self, name: str, bank: Bank) -> QuestionFamily:
        return question_family(name, bank.questions[name])

    def points(self, slot: Slot, bank: Bank) -> float:
        return self.family(slot.family, bank).question.points

    def minutes(self, slot: Slot, bank: Bank) -> int:
        return usual_minutes(self.family(slot.family, bank), slot.points)

    def edition(self, slot: Slot, bank: Bank) -> str:
        return digest(bank.questions[slot.family])

    def draw(
        self, slot: Slot, bank: Bank, destinations: Iterable[Destination], taken: Taken
    ) -> Iterator[Drawn]:
        family = self.family(slot.family, bank)
        allow_repeats = taken.allow_repeats or family.question.allows_repeats
        sampler = UniqueSampler(
            family, asked_answers, taken.avoid, allow_repeats, last_resort=taken.last_resort
        )
        for fingerprint in taken.issued:
            sampler.note(*fingerprint)
        for to in destinations:
            if not family.question.numbers.draws:
                yield self._drawn(slot, family, variant_with(family, {}), to)
                continue
            choose = partial(least_shared, to.others, partial(self._boxes, slot, family, to))
            try:
                variant = sampler.sample(*to.path, besides=to.held, seen=to.seen, choose=choose)
            except OutOfVariantsError:
                raise MlgenError(
                    f"{slot.family} has too few sets of numbers to give each paper its own. Widen "
                    "its ranges. If students may share numbers, give it the setting repeats: yes."
                ) from None
            yield self._drawn(slot, family, variant, to)

    def adjust(self, stored: Drawn, before: Slot, slot: Slot, bank: Bank, to: Destination) -> Drawn:
        family = self.family(slot.family, bank)
        given = givens_as_issued(family, stored.exercise.given)
        drawn = self._drawn(slot, family, variant_with(family, given), to, stored.exercise.parts)
        refuse_other_parts(stored.exercise.parts, drawn.exercise.parts)
        # Marking knows earlier printings by this digest, which a mended word must not change.
        return Drawn(drawn.exercise, (stored.fingerprint[0], drawn.fingerprint[1]))

    def calculates(self, exercise: Exercise) -> bool:
        return any(blank.is_numeric for part in exercise.parts for blank in part.blanks)

    def is_solved(self, part: Part) -> bool:
        return part.blanks[0].is_numeric or isinstance(part.blanks[0].answer, bool)

    def option_feedback(self, part: Part) -> dict[str | bool, str]:
        texts = {option.value: option.text for option in part.blanks[0].options}
        return {
            block.name: block.reason.removeprefix(f"({block.name})")
            .removeprefix(f" {texts[block.name]} —")
            .strip()
            for block in part.working
            if block.name in texts and not self.is_solved(part)
        }

    def pose(self, part: Part, exercise: Exercise) -> tuple[Layout, float]:
        first = part.blanks[0]
        layout: Layout = "statements" if first.options and not self.is_solved(part) else "boxes"
        if part.space_mm is not None:
            return layout, part.space_mm
        if first.kind in ("prose", "expression"):
            return layout, min(_LEAST_PROSE_MM + _PROSE_MM_A_POINT * part.points, _MOST_PROSE_MM)
        is_worked = first.is_numeric or any(block.lines for block in part.working)
        return super().pose(part, exercise) if is_worked else (layout, 0)

    def _boxes(
        self, slot: Slot, family: QuestionFamily, to: Destination, variant: Variant
    ) -> Boxes:
        return boxes_of(self._drawn(slot, family, variant, to).exercise)

    def _drawn(
        self,
        slot: Slot,
        family: QuestionFamily,
        variant: Variant,
        to: Destination,
        issued: Sequence[Part] = (),
    ) -> Drawn:
        exercise = composed(family, variant, to.path, issued)
        exercise = rescaled(exercise, slot.points) if slot.points else exercise
        exercise = replace(exercise, minutes=usual_minutes(family, slot.points))
        is_drawn = bool(family.question.numbers.draws)
        return Drawn(
            exercise, (variant.given_key, asked_answers(variant)) if is_drawn else ("", "")
        )
