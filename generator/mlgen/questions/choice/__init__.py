"""A worked exercise set as multiple choice. No family's code is needed for the options."""

from collections.abc import Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from mlgen.families.variant import Variant
from mlgen.languages import ENGLISH
from mlgen.model.acceptance import accepts, shape_of
from mlgen.model.exercise import Blank, Exercise, Json, Option, Part, Slip
from mlgen.model.paper import Slot
from mlgen.model.view import Layout
from mlgen.questions.choice.distractors import Distractors, is_wrong_number
from mlgen.questions.choice.option_text import rounds_to
from mlgen.questions.kind import Destination
from mlgen.questions.worked import StoryNames, Worked
from mlgen.solver.draws import Draw
from mlgen.support.errors import MlgenError


class MultipleChoice(Worked):
    allows_prose = False
    instruction = "answer_by_choice"

    def ask(self, variant: Variant, names: StoryNames, slot: Slot, to: Destination) -> Exercise:
        exercise = self.in_slot(variant, names, slot, to.language)
        if exercise.language == ENGLISH and not slot.has_own_words:
            return as_choice(exercise, *to.path)
        # The options are read off the family's English, and so are the same in any other words.
        english = self.in_slot(variant, names, replace(slot, phrases=(), prompts=()), ENGLISH)
        return rekeyed(as_choice(english, *to.path), exercise)

    def rekey(self, issued: Exercise, corrected: Exercise) -> Exercise:
        return rekeyed(issued, corrected)

    def pose(self, part: Part, exercise: Exercise) -> tuple[Layout, float]:
        layout, space_mm = super().pose(part, exercise)
        return "lettered" if part.is_lettered else layout, space_mm


def as_choice(exercise: Exercise, *path: str | int) -> Exercise:
    """Each number, vector or matrix becomes a choice of A to D. Decisions stay as they are."""
    draw = Draw(*path, "choice")
    distractors = Distractors(exercise, draw)
    numeric = [
        (part, index)
        for part in exercise.parts
        for index, blank in enumerate(part.blanks)
        if blank.kind != "choice"
    ]
    # Numbers go first: a vector can take over a number's distractors, but hardly the reverse.
    numeric.sort(key=lambda each: isinstance(each[0].blanks[each[1]].answer, list))
    options = {}
    for part, index in numeric:
        shuffled = enumerate(draw.shuffled(distractors.options(part, index)))
        options[part.label, index] = [replace(o, value=ascii_uppercase[n]) for n, o in shuffled]
    parts = [
        _keyed(part, [options.get((part.label, index)) for index in range(len(part.blanks))])
        for part in exercise.parts
    ]
    return replace(exercise, parts=parts)


def rekeyed(issued: Exercise, corrected: Exercise) -> Exercise:
    """The corrected, worked exercise, keyed to the options that the issued one printed."""
    layouts = [[len(part.blanks) for part in each.parts] for each in (issued, corrected)]
    if layouts[0] != layouts[1]:
        raise MlgenError(
            f"The family {issued.family} no longer has the blanks that these papers had. "
            "Leave out --recompute to print the stored keys."
        )
    parts = []
    for old, new in zip(issued.parts, corrected.parts, strict=True):
        for printed, blank in zip(old.blanks, new.blanks, strict=True):
            if not _offers(printed, blank):
                raise MlgenError(
                    f"The corrected answer to part ({old.label}) of {issued.family}, "
                    f"{blank.shown}, is not one of the printed options. Leave out --recompute, "
                    "and void that part when you mark."
                )
        parts.append(_keyed(new, [b.options if b.is_lettered else None for b in old.blanks]))
    return replace(corrected, parts=parts)


def _offers(printed: Blank, blank: Blank) -> bool:
    if printed.is_lettered != (blank.kind != "choice"):
        return False
    if printed.is_lettered:
        return _option_for(blank, blank.answer, printed.options) is not None
    return any(accepts(blank, option.value) for option in printed.options)


def _option_for(blank: Blank, value: Json, options: Sequence[Option]) -> Option | None:
    """The one option that a student who reached this value would choose."""
    if shape_of(value) != shape_of(options[0].number):
        return None
    found = []
    if value == blank.answer:
        found = [option for option in options if accepts(blank, option.number)]
    elif blank.kind == "direction" and any(value):
        found = [each for each in options if accepts(replace(blank, answer=each.number), value)]
    found = found or [option for option in options if rounds_to(value, option, options)]
    return found[0] if len(found) == 1 else None


def _keyed(part: Part, options: Sequence[list[Option] | None]) -> Part:
    """The worked part, its answers and slips turned into letters wherever there are options."""
    if not any(options):
        return part
    blanks = [
        _lettered(part, index, each) if each else part.blanks[index]
        for index, each in enumerate(options)
    ]
    return replace(
        part,
        blanks=blanks,
        answer=_whole([blank.answer for blank in blanks]),
        tolerance=_whole([blank.tolerance for blank in blanks]),
        slips=[kept for slip in part.slips if (kept := _lettered_slip(slip, part, blanks))],
    )


def _lettered(part: Part, index: int, options: list[Option]) -> Blank:
    blank = part.blanks[index]
    right = _option_for(blank, blank.answer, options)
    assert right is not None
    names: dict[str | bool, str] = {right.value: ""}
    for slip in sorted(part.slips, key=lambda slip: slip.inherited):
        value = part.by_blank(slip.answer)[index]
        if is_wrong_number(blank, value) and (option := _option_for(blank, value, options)):
            names.setdefault(option.value, slip.name)
    named = [replace(option, slip=names.get(option.value, "")) for option in options]
    return Blank("choice", blank.label, right.value, 0, _shown(right), named)


def _lettered_slip(slip: Slip, part: Part, blanks: list[Blank]) -> Slip | None:
    """A blank that does not offer the slip's value has its right letter, and so is not spoilt."""
    answers, shown = [], []
    for blank, value in zip(blanks, part.by_blank(slip.answer), strict=True):
        wrong = [
            option
            for option in blank.options
            if (option.slip == slip.name if blank.is_lettered else option.value == value)
            and option.value != blank.answer
        ]
        answers.append(wrong[0].value if wrong else blank.answer)
        label = blank.label if len(blanks) > 1 else ""
        shown += [f"{label} {_shown(option)}".strip() for option in wrong]
    return replace(slip, answer=_whole(answers), shown=", ".join(shown)) if shown else None


def _shown(option: Option) -> str:
    return option.text if option.number is None else f"({option.value}) {option.text}"


def _whole(by_blank: list[Json]) -> Json:
    return by_blank if len(by_blank) > 1 else by_blank[0]
