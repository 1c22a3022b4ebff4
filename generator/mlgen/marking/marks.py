"""Marks, as `mlgen grade --json` prints them."""

from typing import Literal

from msgspec import Struct

from mlgen.records import Json

Verdict = Literal["right", "follow-through", "slip", "wrong", "unanswered", "review"]
Ruling = Literal["changed", "void"]


class BlankMark(Struct):
    column: str
    typed: str
    # What was read; None if nothing could be.
    value: Json
    verdict: Verdict
    # Why it needs review, or what went wrong.
    note: str = ""
    # The right answer as a student might type it, for whoever reviews this one.
    key: str = ""
    # The share of the blank's points that it earned.
    credit: float = 0


class PartMark(Struct):
    label: str
    points: float
    max_points: float
    slip: str | None
    blanks: list[BlankMark]
    # What the overrides table did to the part, and the instructor's words.
    override: Ruling | None = None
    note: str = ""

    @property
    def to_review(self) -> list[BlankMark]:
        return [] if self.override else [b for b in self.blanks if b.verdict == "review"]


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


class Stray(Struct):
    """A row of answers that could not be marked."""

    row: int
    id: str
    reason: str


class ClassMarks(Struct):
    students: list[StudentMarks]
    unknown: list[Stray]
    # The ids on the roster that handed nothing in.
    missing: list[str]
    notices: list[str]
