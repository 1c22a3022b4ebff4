"""Marks, as `mlgen grade --json` prints them."""

from typing import Literal

from msgspec import Struct

from mlgen.model.exercise import Json

Verdict = Literal["right", "follow-through", "slip", "wrong", "unanswered", "review"]
Ruling = Literal["changed", "void"]
Status = Literal["marked", "to review", "missing"]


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

    @property
    def to_review(self) -> list[BlankMark]:
        return [] if self.is_settled else [b for b in self.blanks if b.verdict == "review"]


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
    # The code of the paper that was marked.
    paper: str
    points: float
    max_points: float
    parts: list[PartMark]
    # False for a row with no answer and no mark entered by hand.
    handed_in: bool
    doubts: list[Doubt] = []
    # Points are final only if this is "marked".
    status: Status = "marked"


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


def points_text(points: float) -> str:
    return f"{points + 1e-9:.2f}".rstrip("0").rstrip(".")
