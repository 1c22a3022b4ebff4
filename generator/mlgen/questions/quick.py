"""One step of a family's solution, asked in a line."""

from mlgen.families.answers import as_json
from mlgen.families.bank import Bank
from mlgen.families.exercise_builder import QUICK_MINUTES, Composer
from mlgen.families.variant import Variant, digest
from mlgen.languages import ENGLISH
from mlgen.model.exercise import Exercise
from mlgen.model.paper import Slot
from mlgen.questions.shared_answers import Boxes, boxes_of
from mlgen.questions.worked import StoryNames, Worked


class Quick(Worked):
    is_one_line = True

    def points(self, slot: Slot, bank: Bank) -> float:
        return 1

    def minutes(self, slot: Slot, bank: Bank) -> int:
        return QUICK_MINUTES

    def answers(self, variant: Variant, slot: Slot) -> str:
        return digest(as_json(variant.quick_entry.value))

    def boxes(self, variant: Variant, names: StoryNames, slot: Slot) -> Boxes:
        return boxes_of(self.in_slot(variant, names, slot, ENGLISH))

    def compose(self, composer: Composer) -> Exercise:
        return composer.quick(composer.exercise())
