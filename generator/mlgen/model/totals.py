"""A term's totals, as `mlgen totals --json` prints them."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

# How one assignment stands for one student.
State = Literal[
    "marked",
    "missing",
    "excused",
    "to review",
    "to mark",
    "make-up",
    "not yet due",
    "not marked yet",
    "before joining",
    "after leaving",
    "not on its roster",
]
HELD: tuple[State, ...] = ("to review", "to mark", "make-up")
AWAITED: tuple[State, ...] = ("not yet due", "not marked yet")

Standing = Literal["final", "so far", "provisional", "dropped out", "not enrolled"]
UPLOADED: tuple[Standing, ...] = ("final", "so far")


class AssignmentMark(Struct):
    name: str
    category: str
    status: State
    # None unless it is marked or missing. They are final: after the penalty and the bonus.
    points: float | None
    max_points: float
    late_penalty: float = 0
    bonus: float = 0
    # As one of its category's lowest.
    is_dropped: bool = False
    # What it adds to the student's per cent, and what full marks would add.
    share: float = 0
    max_share: float = 0


class CategoryMark(Struct):
    name: str
    # Its part of this student's total in per cent, after any other's weight was shared out.
    weight: float
    # None if nothing in it counts.
    percent: float | None


class StudentTotal(Struct):
    id: str
    name: str | None
    status: Standing
    # With a course file, out of 100. Neither has what is still in review or to mark.
    points: float
    max_points: float
    # Rounded. None if nothing counts.
    percent: float | None
    letter: str | None
    joined_late: bool
    notes: list[str]
    categories: list[CategoryMark]
    assignments: list[AssignmentMark]


class TermTotals(Struct):
    students: list[StudentTotal]
    # The names of what was added up.
    assignments: list[str]
    folder: Path
    files: list[str]
    notices: list[str]
