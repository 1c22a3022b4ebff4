"""Which row of a download is which student."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from mlgen.marking.uploads.download import Download, IdKind
from mlgen.marking.uploads.totals import student_number
from mlgen.model.paper import Student
from mlgen.roster.directory import Directory, id_key, is_rounded, may_have_lost_digits
from mlgen.roster.full_names import spelling
from mlgen.roster.ids import has_made_id, label
from mlgen.spreadsheets import Row
from mlgen.support.errors import MlgenError

_CORRECT = "Correct the roster, or delete the row and enter that mark by hand."
_DOWNLOAD_AGAIN = "Download the gradebook again, and do not save it from a spreadsheet."


def rows_by_student(download: Download, students: Iterable[Student]) -> dict[str, Row]:
    """By the student's id, with ids that a spreadsheet damaged put back."""
    finder = _Finder(download, Directory(students))
    found: dict[str, Row] = {}
    for row in download.students:
        if student := finder.student_in(row):
            repaired = finder.repaired(row, student)
            if (first := found.setdefault(student.id, repaired)).cells != repaired.cells:
                raise MlgenError(
                    f"rows {first.number} and {row.number} both fit {label(student)}. "
                    "Delete the row that is not theirs."
                )
    return found


class _Finder:
    def __init__(self, download: Download, directory: Directory) -> None:
        self._download, self._directory = download, directory
        students = directory.students.values()
        self._by_canvas_id = {id_key(each.accounts.get("canvas_id", "")): each for each in students}
        self._bearers = Counter(spelling(download.name(row)) for row in download.students)

    def student_in(self, row: Row) -> Student | None:
        cells = {kind: row.cell(index) for kind, index in self._download.ids.items()}
        owners = {
            kind: owner
            for kind, cell in cells.items()
            if id_key(cell) and (owner := self._owner(kind, cell))
        }
        name = self._download.name(row)
        if not owners:
            self._refuse_unclear(row, cells.values())
            return self._only_bearer(name)
        student, *others = owners.values()
        if other := next((each for each in others if each is not student), None):
            raise MlgenError(
                f"row {row.number} has ids of both {label(student)} and {label(other)}. {_CORRECT}"
            )
        if self._is_somebody_else(student, name, cells.get("canvas_id", ""), [*owners]):
            raise MlgenError(
                f"row {row.number} has an id of {label(student)}, but is another person or "
                f"account: {', '.join(filter(None, [name, *cells.values()]))}. {_CORRECT}"
            )
        return student

    def repaired(self, row: Row, student: Student) -> Row:
        cells = list(row.cells)
        for kind, index in self._download.ids.items():
            cell = row.cell(index)
            known = student_number(student) if kind == "number" else student.accounts.get(kind, "")
            true = known or (student.id if kind == "login" else "")
            if _is_damaged(cell, true):
                cells[index] = true
            elif is_rounded(cell) and index in self._download.kept:
                raise _cut(row, cell)
        return Row(row.number, cells)

    def _owner(self, kind: IdKind, cell: str) -> Student | None:
        if kind == "canvas_id":
            return self._by_canvas_id.get(id_key(cell))
        found = self._candidates(cell)
        if len(found) > 1 or may_have_lost_digits(cell):
            # Only an id that no spreadsheet can have touched tells them apart.
            whole = cell.startswith(("#", "0")) or (len(found) == 1 and not is_rounded(cell))
            found = [each for each in found if whole and cell.lstrip("#") in _ids(each)]
        return found[0] if len(found) == 1 else None

    def _candidates(self, cell: str) -> list[Student]:
        """A student whose id is only Canvas's own number does not own it as a student number."""
        return [
            each
            for each in self._directory.candidates(cell)
            if each.id != each.accounts.get("canvas_id") or id_key(each.id) != id_key(cell)
        ]

    def _refuse_unclear(self, row: Row, cells: Iterable[str]) -> None:
        for cell in cells:
            found = self._candidates(cell)
            if found and may_have_lost_digits(cell):
                raise _cut(row, cell)
            if len(found) > 1:
                either = " or ".join(map(label, found[:3]))
                raise MlgenError(f"{cell} in row {row.number} could be {either}. {_DOWNLOAD_AGAIN}")

    def _only_bearer(self, name: str) -> Student | None:
        """A name is enough only where the roster had nothing else, and nobody shares it."""
        named = self._directory.named(name)
        if len(named) != 1 or self._bearers[spelling(name)] != 1:
            return None
        # A made id has a number after it if an earlier student has the same name.
        is_only_name = has_made_id(named[0]) and "-" not in named[0].id
        return named[0] if is_only_name and not {*named[0].accounts} - {"section"} else None

    def _is_somebody_else(
        self, student: Student, name: str, canvas_id: str, agreeing: list[IdKind]
    ) -> bool:
        """Two lists may number their students differently, and share a number by chance."""
        if canvas_id and (own := student.accounts.get("canvas_id")):
            return "canvas_id" not in agreeing and not _is_damaged(canvas_id, own)
        if "email" in agreeing or ("login" in agreeing and student.accounts.get("login")):
            return False
        if named := self._directory.named(name):
            return student not in named and bool(student.name)
        theirs = student.name or ""
        comparable = all(each and _is_latin(each) for each in (name, theirs))
        return comparable and not spelling(name) & spelling(theirs)


def _is_damaged(cell: str, true: str) -> bool:
    """Whether a spreadsheet would make this cell of that id."""
    if cell.startswith(("#", "0")) or not true.isdecimal():
        return False
    return bool(Directory([Student(true, None)]).candidates(cell))


def _ids(student: Student) -> set[str]:
    return {student.id, *student.former_ids, *student.accounts.values()}


def _is_latin(name: str) -> bool:
    """A name in another script has too many Latin spellings to compare."""
    return all("LATIN" in unicodedata.name(each, "") for each in re.findall(r"[^\W\d_]", name))


def _cut(row: Row, cell: str) -> MlgenError:
    return MlgenError(f"a spreadsheet cut the id in row {row.number} to {cell}. {_DOWNLOAD_AGAIN}")
