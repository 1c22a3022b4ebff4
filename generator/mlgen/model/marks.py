"""Marks, as `mlgen grade --json` prints them."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mlgen.model.exercise import Json, RubricItem
from mlgen.model.order import Order, standard_label

Verdict = Literal["right", "follow-through", "slip", "wrong", "unanswered", "review", "by hand"]
Ruling = Literal["changed", "void"]
Status = Literal["marked", "to review", "to mark", "missing", "excused", "make-up"]
# A page of marks: alone, with the working of the parts that lost points, or with the whole key.
FeedbackKind = Literal["marks", "lost", "key"]
# Papers print points to two decimals.
SLACK = 0.005
MOST_LISTED = 20


class BlankMark(Struct):
    column: str
    typed: str
    # What was read; None if nothing could be.
    value: Json
    verdict: Verdict
    # Why it needs review, or what went wrong.
    note: str = ""
    # The right answer as the key shows it, for whoever reviews this one.
    key: str = ""
    # The share of its points that it earns.
    credit: float = 0


class HandMark(Struct):
    """One cell of a grid."""

    place: str
    # A part, or the number of a whole exercise.
    column: str
    typed: str
    # None if it cannot be read.
    points: float | None
    items: list[RubricItem] = []
    # The rest of the rubric, if the cell has items or the word none.
    other_items: list[RubricItem] = []


class PartMark(Struct):
    label: str
    points: float
    max_points: float
    slip: str | None
    blanks: list[BlankMark]
    # What a person decided about the part, their words, and the points that it had before.
    override: Ruling | None = None
    note: str = ""
    automatic_points: float | None = None
    # Whether their decision also answers whatever was in doubt.
    is_settled: bool = False
    # Its points count, and its maximum does not.
    is_bonus: bool = False
    by_hand: list[HandMark] = []
    # Why the marks by hand need review.
    dispute: str = ""
    # Whether its points are only a share of a mark for the whole exercise.
    is_share: bool = False

    @property
    def to_review(self) -> list[BlankMark]:
        return [] if self.is_settled else [b for b in self.blanks if b.verdict == "review"]

    @property
    def is_disputed(self) -> bool:
        return bool(self.dispute) and not self.is_settled

    @property
    def is_unmarked(self) -> bool:
        is_by_hand = any(blank.verdict == "by hand" for blank in self.blanks)
        return is_by_hand and not (self.is_settled or self.dispute)

    @property
    def is_awaited(self) -> bool:
        """Most leave a bonus out, so it holds up a total only if an answer was typed."""
        return self.is_unmarked and (not self.is_bonus or any(b.typed for b in self.blanks))

    @property
    def is_open(self) -> bool:
        return bool(self.to_review) or self.is_disputed or self.is_awaited

    @property
    def counted_max(self) -> float:
        return 0 if self.is_bonus else self.max_points

    @property
    def points_by_mlgen(self) -> float | None:
        """None if it had nothing to mark."""
        if all(blank.verdict == "by hand" for blank in self.blanks):
            return None
        return self.points if self.automatic_points is None else self.automatic_points

    @property
    def rubric_items(self) -> list[tuple[RubricItem, bool]]:
        """Each with whether it was given, by the marker whose mark stands. None for bare points."""
        stands = self.is_settled and self.override != "void"
        marks = [
            each
            for each in self.by_hand
            if not self.dispute or abs((each.points or 0) - self.points) <= SLACK
        ]
        for mark in (each for each in marks if stands and (each.items or each.other_items)):
            items = sorted([*mark.items, *mark.other_items], key=lambda item: item.letter)
            return [(item, item in mark.items) for item in items]
        return []

    @property
    def items_given(self) -> list[RubricItem]:
        return [item for item, is_given in self.rubric_items if is_given]

    @property
    def typed_by_hand(self) -> list[str]:
        return sorted({f"{each.column}: {each.typed}" for each in self.by_hand})


class Doubt(Struct):
    """A submission that needs a person to say whose it is, or which paper it answers."""

    key: str
    place: str
    row: int
    # As typed.
    id: str
    name: str
    reason: str
    # The likeliest student and paper, where there are any.
    student: str = ""
    paper: str = ""


class StudentMarks(Struct):
    id: str
    name: str | None
    # The code of the paper that was marked. Empty for marks by hand with no version.
    paper: str
    points: float
    max_points: float
    parts: list[PartMark]
    # False for a row with no answer and no mark entered by hand.
    handed_in: bool
    doubts: list[Doubt] = []
    # Points are final only if this is "marked", or with `counts_as_zero`.
    status: Status = "marked"
    # `points` is the parts' points, less the penalty, plus the bonus of exceptions.csv.
    raw_points: float = 0
    late_penalty: float = 0
    bonus: float = 0
    # Each part of a day counts as one. Work may be late and have no penalty.
    days_late: int = 0
    # Whether all their work came after the cut-off, so that the penalty is the whole raw mark.
    is_past_cutoff: bool = False
    # Whether the work is missing, and the late policy makes that a final 0.
    counts_as_zero: bool = False
    # The folder of the make-up that these marks are from, if they are from one.
    sitting: str = ""
    # Of a shuffled version. `parts` have the labels that the student's own paper prints.
    order: Order = ()

    def standardised(self) -> "StudentMarks":
        """With version A's order and labels, so that students can be compared part by part."""
        if not self.order:
            return self
        parts = [
            replace(
                part,
                label=standard_label(part.label, self.order),
                blanks=[
                    replace(b, column=standard_label(b.column, self.order)) for b in part.blanks
                ],
            )
            for part in self.parts
        ]
        return replace(self, order=(), parts=sorted(parts, key=lambda part: int(part.label[:-1])))

    @property
    def has_answers_to_mark(self) -> bool:
        return self.handed_in and not self.doubts and self.status != "excused"

    @property
    def is_final(self) -> bool:
        return self.status == "marked" or self.counts_as_zero


class Change(Struct):
    """A total that differs from the last marking's. None stands for no total."""

    id: str
    name: str | None
    before: str | None
    after: str | None
    why: str


class ClassMarks(Struct):
    students: list[StudentMarks]
    # Submissions that belong to nobody so far.
    unknown: list[Doubt]
    # The ids on the roster that handed nothing in.
    missing: list[str]
    notices: list[str]
    changes: list[Change] = []
    # The ids of those with a make-up still to sit or to mark, and of those with work in two
    # sittings and no rule to say which counts.
    awaiting_make_up: list[str] = []
    sat_twice: list[str] = []


def points_text(points: float) -> str:
    return f"{points + 1e-9:.2f}".rstrip("0").rstrip(".")


def counted(students: Mapping[str, int]) -> str:
    counts = sorted(students.items(), key=lambda each: (len(each[0].partition(".")[0]), each[0]))
    return ", ".join(f"{label} ({count} student{'s' * (count > 1)})" for label, count in counts)


def some(ids: Sequence[str]) -> str:
    return ", ".join(ids[:MOST_LISTED]) + (" and more" if len(ids) > MOST_LISTED else "")
