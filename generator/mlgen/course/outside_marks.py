"""A column of marks that is kept outside mlgen, in any table that would do as a roster."""

import re
from pathlib import Path

from mlgen.course.assessments import Assessment
from mlgen.course.course_file import OutsideMarks
from mlgen.marking.by_hand.cells import CellError, points_in
from mlgen.model.marks import SLACK, some
from mlgen.model.outcome import Outcome
from mlgen.model.paper import Student
from mlgen.roster import Roster, read_roster
from mlgen.roster.directory import id_key
from mlgen.roster.ids import label
from mlgen.support.errors import MlgenError

_EXCUSED = ("ex", "excused")
_NO_MARK = ("", "-", "–", "—")
# A little over the maximum is a bonus. This much is a slip of the finger, or another scale.
_MOST_WITH_BONUS = 1.25


def read_listed(path: Path, id_column: str | None, name_column: str | None) -> Roster:
    """A table of students that a course file names, whose columns are chosen by keys."""
    if not path.is_file():
        raise MlgenError(f"There is no {path}. Correct its path in the course file.")
    try:
        return read_roster(path, id_column, name_column)
    except MlgenError as error:
        raise MlgenError(_with_keys(str(error))) from None


def read_outside_marks(asked: OutsideMarks, base: Path) -> tuple[Assessment, list[str]]:
    """Also returns notices."""
    path = base / asked.file
    table = read_listed(path, asked.id_column, asked.name_column)
    column = _marks_column(table, asked.column, path)
    assert table.sheet
    found: dict[str, Outcome] = {}
    students = {id_key(each.id): each for each in table.students} | {
        each.id: each for each in table.students
    }
    for row, listed in table.rows:
        student = students.get(listed.id) or students[id_key(listed.id)]
        try:
            outcome = _outcome(student, row.cell(column), asked.max_points)
            if outcome and found.setdefault(student.id, outcome) != outcome:
                raise CellError(f"gives {label(student)} a second mark. Keep one")
        except CellError as error:
            raise MlgenError(f"{table.sheet.place(row.number, column)} {error}.") from None
    notices = [f"Skipped row {row} of {path}: {why}" for row, why in table.skipped]
    notices += [f"{path}: {_with_keys(each)}" for each in table.notes if "no names" not in each]
    if over := [k for k, each in found.items() if (each.points or 0) > asked.max_points + SLACK]:
        notices.append(f"Above full marks in {asked.column}, which count as a bonus: {some(over)}.")
    if found:
        most = asked.max_points
        found = {s.id: found.get(s.id, Outcome(s, "to mark", None, most)) for s in table.students}
    origin = path.resolve(), column
    return Assessment(asked.column, path, asked.max_points, found, origin=origin), notices


def _marks_column(table: Roster, heading: str, path: Path) -> int:
    assert table.sheet
    assert table.columns
    try:
        column = table.columns.named(heading, may_be_empty=True)
    except MlgenError as error:
        raise MlgenError(f"{path}: {error}") from None
    if column in (*table.columns.ids, *table.columns.names):
        raise MlgenError(
            f"{path}: '{heading}' seems to hold the students' ids or names. Choose another "
            "`column`, or say which holds those with `id_column` or `name_column`."
        )
    table.sheet.refuse_unclear_cells(table.columns.header.number, [column])
    return column


def _outcome(student: Student, typed: str, most: float) -> Outcome | None:
    if typed in _NO_MARK:
        return None
    if typed.casefold() in _EXCUSED:
        return Outcome(student, "excused", None, most)
    points = points_in(typed.removesuffix("%").strip(), most)
    if points is None:
        raise CellError(f"has '{typed[:40]}'. Type points, 0 for no work, or EX if it is excused")
    points *= most / 100 if typed.endswith("%") else 1
    if points > _MOST_WITH_BONUS * most:
        raise CellError(f"has {typed}, but is out of {most:g}. Correct it, or `max_points`")
    return Outcome(student, "marked", points, most)


def _with_keys(message: str) -> str:
    return re.sub(r"--(id|name)-column", r"`\1_column` in the course file", message)
