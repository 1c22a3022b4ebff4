"""A question file's parts, set after those of a family's exercise."""

import re
from collections.abc import Sequence
from functools import partial
from string import ascii_lowercase

import msgspec
from msgspec.structs import replace

from mlgen.families.bank import Bank
from mlgen.families.wording import Wording
from mlgen.model.exercise import Exercise, Json, Part
from mlgen.model.paper import Slot
from mlgen.questions.kind import Destination, Drawn, QuestionKind, Taken
from mlgen.questions.registry import OWN, kind_of
from mlgen.questions.rewording.filling import rendered, with_numbers_placed
from mlgen.support.errors import MlgenError

OF_FAMILY = re.compile(
    r"\{\{\s*(?:(?:given|story|step|fact)\.[^{}\n]+|(?:person|colleague|firm|town)\s*)\}\}"
)
# The file's own reader would take those for its own names, so it is given these in their place.
_STAND_IN = re.compile("\ue000(\\d+)\ue001")


class AddedFile:
    def __init__(self, slot: Slot, bank: Bank) -> None:
        self._slot, text = Slot(slot.add, format=OWN), bank.questions[slot.add]
        self._placeholders = [*dict.fromkeys(OF_FAMILY.findall(text))]
        text = OF_FAMILY.sub(lambda each: f"\ue000{self._placeholders.index(each[0])}\ue001", text)
        self._bank = bank.with_questions({slot.add: text})

    @property
    def points(self) -> float:
        return own_kind().points(self._slot, self._bank)

    @property
    def minutes(self) -> int:
        return own_kind().minutes(self._slot, self._bank)

    def after(
        self, exercise: Exercise, wording: Wording, to: Destination, issued: Sequence[Part]
    ) -> Exercise:
        """`issued` has the file's parts as the paper has them, if it does."""
        own, kind = self._slot.family, own_kind()
        question, fingerprint = next(kind.draw(self._slot, self._bank, [to], Taken((), (), False)))
        if fingerprint[0]:
            raise MlgenError(
                f"{own} draws numbers, but an added part has fixed answers. "
                f'Give it an [[exercise]] of its own, with file = "{own}".'
            )
        if issued:
            stored = Drawn(replace(question, parts=list(issued)), fingerprint)
            question = kind.adjust(stored, self._slot, self._slot, self._bank, to).exercise
        first, *rest = question.parts
        prompt = "\n\n".join(filter(None, [question.statement, first.prompt]))
        parts = [
            replace(part, name=f"{own} {part.name}", is_added=True)
            for part in (replace(first, prompt=prompt), *rest)
        ]
        parts = msgspec.convert(self._filled(msgspec.to_builtins(parts), wording), list[Part])
        tables = sorted({*exercise.tables, *question.tables})
        whole = replace(exercise, minutes=exercise.minutes + question.minutes, tables=tables)
        return followed_by(whole, parts)

    def _filled(self, value: Json, wording: Wording) -> Json:
        fill = partial(self._filled, wording=wording)
        if isinstance(value, dict):
            return dict(zip(value, map(fill, value.values()), strict=True))
        if isinstance(value, list | tuple):
            return [*map(fill, value)]
        if not (isinstance(value, str) and _STAND_IN.search(value)):
            return value

        def printed(found: re.Match[str]) -> str:
            source = self._placeholders[int(found[1])]
            return rendered(source, wording.values, wording.language, self._slot.family)

        return with_numbers_placed(_STAND_IN.sub(printed, value), wording.language)


def own_kind() -> QuestionKind:
    return kind_of(Slot("", format=OWN))


def followed_by(exercise: Exercise, added: Sequence[Part]) -> Exercise:
    """The family's closing checks stay with its last part."""
    if not added:
        return exercise
    *first, last = exercise.parts
    if len(exercise.parts) + len(added) > len(ascii_lowercase):
        raise MlgenError(f"{exercise.family} may have {len(ascii_lowercase)} parts. Add fewer.")
    parts = [*first, replace(last, working=[*last.working, *exercise.closing]), *added]
    lettered = zip(ascii_lowercase, parts, strict=False)
    return replace(exercise, closing=[], parts=[replace(p, label=label) for label, p in lettered])


def apart(exercise: Exercise) -> tuple[Exercise, list[Part]]:
    """The exercise with the family's parts alone, and the added ones."""
    own = [part for part in exercise.parts if not part.is_added]
    return replace(exercise, parts=own), exercise.parts[len(own) :]
