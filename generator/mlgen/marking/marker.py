"""Marks one exercise from what the student typed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from mlgen.acceptance import accepts
from mlgen.bank.family import Family, load_family
from mlgen.bank.index import open_bank
from mlgen.build.responses import columns_of
from mlgen.core.numbers import as_decimal, round_significant
from mlgen.marking.follow_through import CannotReworkError, Written, follow_through
from mlgen.marking.marks import BlankMark, PartMark
from mlgen.marking.reading import as_typed, read_answer
from mlgen.marking.slips import diagnose
from mlgen.papers import Policy
from mlgen.records import Blank, Exercise, Part

BLURRED = "may follow from an earlier answer, whose rounding blurs it too much to tell"
TOO_FEW_FIGURES = "rounded to too few figures"


def family_finder(own_banks: Sequence[Path] = ()) -> Callable[[str], Family]:
    return lambda family_id: load_family(open_bank(own_banks).find(family_id))


@dataclass(frozen=True)
class Marker:
    policy: Policy = field(default_factory=Policy)
    find_family: Callable[[str], Family] = field(default_factory=family_finder)

    def mark(self, exercise: Exercise, number: int, typed: Mapping[str, str]) -> list[PartMark]:
        """`typed` is by column."""
        marked = [
            (part, list(_against_key(part, number, typed, exercise.statement)))
            for part in exercise.parts
        ]
        if not exercise.concept:
            self._follow_through(exercise, [each for each in marked if not each[0].is_lettered])
        return [self._part_mark(part, number, marks, exercise.precision) for part, marks in marked]

    def _follow_through(
        self, exercise: Exercise, parts: list[tuple[Part, list[BlankMark]]]
    ) -> None:
        places = [(part, i, mark) for part, marks in parts for i, mark in enumerate(marks)]
        read = [mark for _, _, mark in places if mark.value is not None]
        written = [
            Written(part, index, mark.value, mark.verdict == "right")
            for part, index, mark in places
            if mark.value is not None
        ]
        try:
            matches = follow_through(exercise, written, self.find_family)
        except CannotReworkError as error:
            first = next(i for i, w in enumerate(written) if not w.is_right and w.can_be_followed)
            reason = f"may follow from {read[first].column}, but {exercise.family} cannot be rerun"
            _refer(read[first + 1 :], f"{reason}: {error}")
        else:
            for mark, match in zip(read, matches, strict=True):
                if match == "yes" and mark.verdict != "right":
                    mark.verdict, mark.note = "follow-through", ""
                elif match == "blurred":
                    _refer([mark], BLURRED)
        marks = [mark for _, _, mark in places]
        for index, mark in enumerate(marks):
            if mark.verdict == "review" and mark.value is None:
                _refer(marks[index + 1 :], f"may follow from {mark.column}, which is unreadable")

    def _part_mark(self, part: Part, number: int, marks: list[BlankMark], digits: int) -> PartMark:
        slip_name = None
        lost = [i for i, mark in enumerate(marks) if mark.verdict in ("wrong", "review")]
        if lost and (found := diagnose(part, [mark.value for mark in marks], digits)):
            slip, spoilt = found
            for index in set(spoilt) & set(lost):
                slip_name = slip.name
                # An inherited slip may be owed follow-through, which only the reviewer can say.
                if marks[index].verdict == "wrong" or not slip.inherited:
                    marks[index].verdict, marks[index].note = "slip", slip.explanation
        for index in lost:
            marks[index].key = as_typed(part.blanks[index].answer, digits)
        shares = {"right": 1, "follow-through": 1, "slip": self.policy.slip_credit}
        earned = sum(shares.get(mark.verdict, 0) for mark in marks) / len(marks)
        return PartMark(
            f"{number}{part.label}", part.points * earned, part.points, slip_name, marks
        )


def _against_key(
    part: Part, number: int, typed: Mapping[str, str], statement: str
) -> Iterator[BlankMark]:
    for column, blank in zip(columns_of(number, part), part.blanks, strict=True):
        text = typed.get(column, "")
        reading = read_answer(text, blank, part.prompt, statement)
        if reading.doubt:
            yield BlankMark(column, text, reading.value, "review", reading.doubt)
        elif reading.value is None:
            yield BlankMark(column, text, None, "unanswered")
        elif accepts(blank, reading.value):
            yield BlankMark(column, text, reading.value, "right")
        else:
            is_coarse = blank.kind == "number" and _is_rounded_key(blank, reading.value)
            yield BlankMark(column, text, reading.value, "wrong", TOO_FEW_FIGURES * is_coarse)


def _is_rounded_key(blank: Blank, value: float) -> bool:
    number = as_decimal(value).normalize()
    return number == round_significant(blank.answer, len(number.as_tuple().digits))


def _refer(marks: list[BlankMark], reason: str) -> None:
    for mark in marks:
        if mark.verdict == "wrong":
            mark.verdict, mark.note = "review", reason
