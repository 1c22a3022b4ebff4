"""overrides.csv: the instructor's own marks. Marking reads it and never rewrites it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from mlgen.errors import MlgenError
from mlgen.marking.marks import PartMark, StudentMarks
from mlgen.marking.numerals import read_numeral, tidied
from mlgen.marking.seating import Directory
from mlgen.marking.submissions import column_named
from mlgen.papers import Student
from mlgen.roster.headings import heading_key
from mlgen.sheets import Row, read_rows

FILE_NAME = "overrides.csv"
HEADER = ("id", "part", "points", "note")
EVERYONE = "*"
_LONGEST_NOTE = 2000


@dataclass(frozen=True)
class Override:
    place: str
    student: str
    # A part, such as `2b`, or an exercise's number.
    part: str
    points: float | Literal["full", "void"]
    note: str


def read_overrides(path: Path) -> list[Override]:
    """Rows with no points are skipped, so that the review list can be pasted in whole."""
    rows = read_rows(path) if path.exists() else []
    for index, header in enumerate(rows):
        keys = [heading_key(cell) for cell in header.cells]
        if set(HEADER[:3]) <= set(keys):
            columns = [keys.index(name) if name in keys else None for name in HEADER]
            return [
                _override(row, columns, f"{path}, row {row.number}")
                for row in rows[index + 1 :]
                if heading_key(row.cell(columns[2])) != "points" and row.cell(columns[2])
            ]
    if rows:
        raise MlgenError(f"{path} has no header. Make its first row: {','.join(HEADER)}")
    return []


def apply_overrides(students: Sequence[StudentMarks], overrides: Sequence[Override]) -> None:
    """A student's own row beats one for everyone, except that a void part stays void."""
    by_id = {student.id: student for student in students}
    directory = Directory(Student(student.id, None) for student in students)
    for override in sorted(overrides, key=lambda each: each.student != EVERYONE):
        if override.student == EVERYONE:
            chosen = list(students)
        elif student_id := directory.find(override.student):
            chosen = [by_id[student_id]]
            chosen[0].handed_in |= override.points != "void"
        else:
            raise MlgenError(
                f"{override.place}: '{override.student[:60]}' has no row that could be marked. "
                f"Correct the id, give them a row of responses, or write {EVERYONE} for everyone."
            )
        parts = [
            (student, part)
            for student in chosen
            for part in student.parts
            if override.part in (part.label, part.label[:-1])
        ]
        if chosen and not parts:
            raise MlgenError(
                f"{override.place}: the paper has no part {override.part}. Correct it."
            )
        for student, part in parts:
            if part.override != "void" and (student.handed_in or override.points == "void"):
                _rule(part, override)


def _rule(part: PartMark, override: Override) -> None:
    part.override, part.note = "changed", override.note
    if override.points == "void":
        part.override, part.points, part.max_points = "void", 0, 0
    elif override.points == "full":
        part.points = part.max_points
    elif override.points <= part.max_points + 0.005:  # papers print points to two decimals
        part.points = min(override.points, part.max_points)
    else:
        raise MlgenError(
            f"{override.place}: {part.label} is worth {part.max_points:g}, "
            f"so it cannot get {override.points:g}. Lower the points."
        )


def _override(row: Row, columns: list[int | None], place: str) -> Override:
    student, typed_part, typed_points, note = map(row.cell, columns)
    if not student:
        raise MlgenError(f"{place} has no id. Give one, or {EVERYONE} for everyone.")
    part = column_named(typed_part) or tidied(typed_part)
    if not re.fullmatch(r"\d+[a-z]?", part):
        raise MlgenError(f"{place}: '{typed_part[:40]}' is not a part. Name a whole one, like 2b.")
    if len(note) > _LONGEST_NOTE:
        raise MlgenError(f"{place}: the note is over {_LONGEST_NOTE} characters. Shorten it.")
    word = tidied(typed_points[:40])
    if word in ("full", "void"):
        return Override(place, student, part, "full" if word == "full" else "void", note)
    numeral = read_numeral(word)
    # "1/2" may be half a point or one point of two.
    if numeral is None or numeral.is_percent or "/" in word or min(numeral.values) < 0:
        raise MlgenError(
            f"{place}: '{word}' is not a mark. Write points such as 1.5, full or void."
        )
    if part.isdecimal():
        raise MlgenError(f"{place}: a whole exercise takes full or void. For points, name a part.")
    return Override(place, student, part, min(numeral.values), note)
