"""The students of a roster file, and the rows that are not students."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from mlgen.errors import MlgenError
from mlgen.language import find_language
from mlgen.papers import Student
from mlgen.roster.columns import Columns, find_columns, heading_strength
from mlgen.roster.made_ids import id_from_name
from mlgen.sheets import Row, read_sheets

MAX_STUDENTS = 5_000
MAX_LETTERS = 200

# Joiners stay: Bengali and Persian spell with them.
_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
_SUMMARY = re.compile(
    r"(points( possible)?|date|(grand )?totals?|sum|count|(class |overall )?average|mean|median)"
    r"(:.*|[\W\d]*(students|rows|records)?)",
    re.IGNORECASE,
)
_NO_VALUE = re.compile(r"[-–—?]*|#?N/A|NULL|NaN|nan")
_STAFF = re.compile(r"teacher|instructor|ta|teaching assistant|observer|designer", re.IGNORECASE)


class Skipped(NamedTuple):
    row: int
    reason: str


@dataclass
class Roster:
    """`notes` are sentences for the user about anything that had to be assumed."""

    students: list[Student] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_roster(path: Path, id_column: str | None = None, name_column: str | None = None) -> Roster:
    """A column is named by its heading or its number. `name_column` may list several: "2,1"."""
    sheets = list(read_sheets(path))
    if not sheets:
        raise MlgenError(f"{path} is empty. A roster has a row for each student.")
    headed = [rows for rows in sheets if any(map(heading_strength, rows[:30]))] or sheets
    rows = [Row(row.number, [*map(_tidy, row.cells)]) for row in headed[0]]
    if not any(any(row.cells[1:]) for row in rows):
        rows = [Row(row.number, _list_item(row.cells[0])) for row in rows]
    try:
        roster = _Reader(find_columns(rows, id_column, name_column), path).read(rows)
    except MlgenError as error:
        raise MlgenError(f"{path}: {error}") from None
    if len(headed) > 1:
        roster.notes.append(f"Read one sheet of {len(headed)}. Put the whole class on the first.")
    return roster


class _Reader:
    def __init__(self, columns: Columns, path: Path) -> None:
        self._columns = columns
        self._roster = Roster(notes=list(columns.guesses))
        self._seen: dict[str, tuple[int, int]] = {}
        self._namesakes: Counter[str] = Counter()
        # In a plain list, "Okafor, Sam" is one name as typed, not two columns.
        self._is_list = not (columns.header.cells or columns.ids) and path.suffix.lower() == ".txt"

    def read(self, rows: list[Row]) -> Roster:
        for row in rows:
            if row.number == self._columns.header.number:
                continue
            identity, name = self._id(row), self._name(row)
            if reason := self._why_no_student(row, identity, name):
                self._roster.skipped.append(Skipped(row.number, reason))
            else:
                _check(row, identity, name)
                identity = identity or self._made_id(row, name)
                self._add(
                    row, Student(identity, name or None, self._accounts(row), self._language(row))
                )
        if not self._roster.students:
            raise MlgenError("no row is a student. Check --id-column and --name-column.")
        if not self._columns.names:
            self._roster.notes.append("Found no names. If there are any, use --name-column.")
        return self._roster

    def _id(self, row: Row) -> str:
        cells = (_identifier(row.cell(column)) for column in self._columns.ids)
        return next(filter(None, cells), "")

    def _name(self, row: Row) -> str:
        if self._is_list and self._columns.names in ([0], [0, 1]):
            return ", ".join(filter(None, row.cells))
        cells = [row.cell(column) for column in self._columns.names]
        if self._columns.is_canvas and len(cells) == 1:
            last, *rest = (piece.strip() for piece in cells[0].split(","))
            cells = [*rest[:1], last, *rest[1:]]
        return " ".join(cell for cell in cells if not _NO_VALUE.fullmatch(cell))

    def _accounts(self, row: Row) -> dict[str, str]:
        found = {name: _identifier(row.cell(at)) for name, at in self._columns.accounts.items()}
        return {name: value for name, value in found.items() if value}

    def _language(self, row: Row) -> str:
        typed = row.cell(self._columns.language)
        if _NO_VALUE.fullmatch(typed):
            return ""
        if language := find_language(typed):
            return language.code
        # A registrar's export may name any language, and that must not stop the class.
        note = f"There are no papers in '{typed[:40]}', so those students get the usual language."
        self._roster.notes += [] if note in self._roster.notes else [note]
        return ""

    def _why_no_student(self, row: Row, identity: str, name: str) -> str:
        columns = self._columns
        filled = [cell for cell in row.cells if cell]
        text = repr(", ".join(filled)[:60])
        if row.number < columns.header.number:
            return f"above the headings: {text}"
        if filled == [cell for cell in columns.header.cells if cell]:
            return "the headings again"
        if not any(map(str.isalnum, identity + name)):
            return f"no id or name: {text}"
        if columns.is_canvas and name.casefold() == "test student":
            return "Canvas's test student"
        if _STAFF.fullmatch(role := row.cell(columns.role)):
            return f"{name or identity} has the role {role}"
        is_remark = len(filled) == 1 and (
            filled[0].startswith("# ") or (bool(columns.names) and " " in identity)
        )
        if is_remark or _SUMMARY.fullmatch(identity or name):
            return f"not a student: {text}"
        return ""

    def _made_id(self, row: Row, name: str) -> str:
        """From the name alone, so that no other row can change it, but for a namesake's."""
        made = id_from_name(name)
        self._namesakes[made] += 1
        if self._namesakes[made] > 1:
            made += f"-{self._namesakes[made]}"
            self._roster.notes.append(f"Row {row.number}: another {name}, given the id {made}.")
        elif self._columns.ids:
            self._roster.notes.append(f"Row {row.number}: {name} has no id, and was given {made}.")
        return made

    def _add(self, row: Row, student: Student) -> None:
        students = self._roster.students
        first_row, at = self._seen.setdefault(student.id.casefold(), (row.number, len(students)))
        if at == MAX_STUDENTS:
            raise MlgenError(f"there are over {MAX_STUDENTS:,} students. Split the class.")
        if at == len(students):
            students.append(student)
            return
        first = students[at]
        if first.name and student.name and first.name.casefold() != student.name.casefold():
            raise MlgenError(
                f"the id {first.id} belongs to '{first.name}' in row {first_row} and to "
                f"'{student.name}' in row {row.number}. Correct one of them, or choose another "
                "column with --id-column."
            )
        students[at] = Student(
            first.id,
            first.name or student.name,
            student.accounts | first.accounts,
            first.language or student.language,
        )
        self._roster.skipped.append(Skipped(row.number, f"{first.id} is also in row {first_row}"))


def _check(row: Row, identity: str, name: str) -> None:
    if max(len(identity), len(name)) > MAX_LETTERS:
        raise MlgenError(
            f"row {row.number} has an id or a name of over {MAX_LETTERS} letters. Shorten it, or "
            "choose other columns with --id-column and --name-column."
        )
    if re.fullmatch(r"\d[.,]\d+E\+\d+", identity, re.IGNORECASE):
        raise MlgenError(
            f"a spreadsheet has cut the id in row {row.number} to {identity}. Export the roster "
            "again, or format the column as text."
        )


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def _identifier(cell: str) -> str:
    """Without Brightspace's #, the apostrophe that keeps zeros, or the .0 that pandas adds."""
    return "" if _NO_VALUE.fullmatch(cell) else re.sub(r"^(\d+)\.0$", r"\1", cell.lstrip("#'"))


def _list_item(line: str) -> list[str]:
    """A line of a plain list, less its bullet: "Sam", "00417 Sam" or "Sam <sam@example.edu>"."""
    line = re.sub(r"^(\d{1,4}[.)]|[-*•]) ", "", line)
    both = re.fullmatch(r"([A-Za-z]*\d{3,}) (\D+)|([^<]+) <([^<>@]+@[^<>]+)>", line)
    return [each for each in both.groups() if each] if both else [line]
