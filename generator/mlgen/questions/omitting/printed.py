"""What a student reads of one variant, passage by passage."""

from collections.abc import Mapping
from typing import NamedTuple

from mlgen.families.exercise_builder import Composer
from mlgen.families.variant import Variant
from mlgen.families.wording_filters import unmarked
from mlgen.families.worked_solution import Working
from mlgen.model.exercise import Figure
from mlgen.model.paper import Slot
from mlgen.questions.rewording.filling import rendered
from mlgen.questions.rewording.replacing import TRIAL_NAMES


class Printed(NamedTuple):
    statement: str
    figures: list[Figure]
    formulas: str
    # By part, in order.
    prompts: Mapping[str, str]


def printed(variant: Variant, slot: Slot) -> Printed:
    """In English, with the slot's own prompts, and its own story beside the family's."""
    wording = Composer(variant, TRIAL_NAMES).wording

    def own(text: str) -> str:
        values, where = wording.values | wording.variables, f"Your words for {slot.family}"
        return unmarked(rendered(text, values, wording.language, where))

    prompts = {each.name: wording.entry("parts", each.name) for each in variant.sheet.questions}
    prompts |= {name: own(text) for name, text in slot.prompts if name in prompts}
    statement = " ".join([*(own(text) for _, text in slot.phrases), wording.text("statement")])
    working = Working(wording, variant.family.metadata.precision)
    figures = [*map(working.figure, variant.sheet.paper_figures)]
    return Printed(statement, figures, wording.text("formulas"), prompts)
