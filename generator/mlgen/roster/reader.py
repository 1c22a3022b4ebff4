"""The students of a roster file, and the rows that are not students."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from mlgen.languages import find_language
from mlgen.model.paper import Student
from mlgen.roster.accommodations import with_accommodations
from mlgen.roster.columns import Columns
from mlgen.roster.directory import Directory
from mlgen.roster.full_names import SUFFIX, joined_name, turned_round
from mlgen.roster.header_row import TITLE_ROWS, heading_strength
from mlgen.roster.ids import id_from_name, identifier, is_destroyed, refuse_damaged_ids
from mlgen.roster.non_students import has_left, why_no_student
from mlgen.roster.repeats import without_repeats
from mlgen.roster.webwork import headed_if_webwork
from mlgen.spreadsheets import Row, Sheet, open_sheets
from mlgen.support.errors import MlgenError

MAX_STUDENTS = 5_000
MAX_LETTERS = 200

# Joiners stay: Bengali and Persian spell with them.
_INVISIBLE = re.compile(
    "[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)


class Skipped(NamedTuple):
    row: int
    reason: str


@dataclass
class Roster:
    """`notes` are sentences for the user about anything that had to be assumed."""

    students: list[Student] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Those whose status says that they have left.
    left: list[Student] = field(default_factory=list)
    # The table itself, for a reader of its other columns. A student may have several rows.
    sheet: Sheet | None = None
    columns: Columns | None = None
    rows: list[tuple[Row, Student]] = field(default_factory=list)


def read_roster(path: Path, id_column: str | None = None, name_column: str | None = None) -> Roster:
    """A column is named by its heading or its number. `name_column` may list several: "2,1"."""
    visible = [sheet for sheet in open_sheets(path) if not sheet.is_hidden]
    sheets = [_tidied(sheet.rows) for sheet in visible]
    if not sheets:
        raise MlgenError(f"{path} is empty. A roster has a row for each student.")
    first = next(filter(_is_headed, sheets), sheets[0])
    try:
        columns = Columns(first, id_column, name_column, path.suffix.lower() == ".txt")
        used = [*columns.ids, *columns.names, *columns.accounts.values(), *columns.accommodations]
        used += [at for at in (columns.role, columns.status, columns.language) if at is not None]
        visible[sheets.index(first)].refuse_unclear_cells(columns.header.number, used)
        if path.suffix.lower() not in (".xlsx", ".xlsm"):
            _refuse_split_cells(first, columns)
        roster = _Reader(columns).read(first)
        roster.sheet, roster.columns = visible[sheets.index(first)], columns
        for number, rows in enumerate(sheets, 1):
            if rows is not first:
                _refuse_more_students(number, rows, columns, roster)
    except MlgenError as error:
        raise MlgenError(f"{path}: {str(error).removeprefix(f'{path}, ')}") from None
    return roster


class _Reader:
    def __init__(self, columns: Columns) -> None:
        self._columns = columns
        self._roster = Roster(notes=list(columns.guesses))
        self._namesakes: Counter[str] = Counter()

    def read(self, rows: list[Row]) -> Roster:
        roster, id_cells = self._roster, []
        found: list[tuple[int, Student]] = []
        for row in (each for each in rows if each.number != self._columns.header.number):
            name = self._name(row)
            cells = (self._own(row.cell(column), name) for column in self._columns.ids)
            cell = next(filter(identifier, cells), "")
            student = Student(identifier(cell), name or None, self._accounts(row, name))
            if reason := why_no_student(row, student, self._columns, is_first=not found):
                roster.skipped.append(Skipped(row.number, reason))
                roster.left += [student] * bool(student.id and has_left(row, self._columns))
            else:
                found.append((row.number, self._completed(row, student)))
                roster.rows.append((row, found[-1][1]))
                id_cells.append((row.number, cell))
        refuse_damaged_ids(id_cells)
        roster.students, repeats = without_repeats(found)
        roster.skipped = sorted(roster.skipped + [Skipped(*each) for each in repeats])
        if len(roster.students) > MAX_STUDENTS:
            raise MlgenError(f"there are over {MAX_STUDENTS:,} students. Split the class.")
        if not roster.students:
            raise MlgenError("no row is a student. Check --id-column and --name-column.")
        if not any(each.name for each in roster.students):
            roster.notes.append("Found no names. If there are any, use --name-column.")
        return roster

    def _completed(self, row: Row, student: Student) -> Student:
        if max(len(student.id), len(student.name or "")) > MAX_LETTERS:
            raise MlgenError(
                f"row {row.number} has an id or a name of over {MAX_LETTERS} letters. Shorten it, "
                "or choose other columns with --id-column and --name-column."
            )
        columns = self._columns
        former = identifier(row.cell(columns.former_id))
        student, notes = with_accommodations(student, row, columns.header, columns.accommodations)
        self._roster.notes += notes
        return replace(
            student,
            id=student.id or self._made_id(row, student.name or ""),
            language=self._language(row),
            former_ids=(former,) if former else (),
        )

    def _name(self, row: Row) -> str:
        columns = self._columns
        if columns.is_list:
            return ", ".join(filter(None, row.cells))
        cells = [row.cell(column) for column in columns.names]
        if columns.platform == "canvas" and len(cells) == 1:
            return turned_round(cells[0])
        if columns.platform == "github" and columns.ids:
            # The teacher typed the identifier, and the student may have typed anything.
            typed = row.cell(columns.ids[0])
            cells = [typed] if re.fullmatch(r"[^\d@]+ [^\d@]+", typed) else cells
        return joined_name(cells)

    def _accounts(self, row: Row, name: str) -> dict[str, str]:
        cells = {kind: self._own(row.cell(at), name) for kind, at in self._columns.accounts.items()}
        found = {kind: identifier(cell) for kind, cell in cells.items() if not is_destroyed(cell)}
        return {k: value for k, value in found.items() if value and (k != "email" or "@" in value)}

    @staticmethod
    def _own(cell: str, name: str) -> str:
        """Marks Nan's login `nan` as text, so that it is not taken for a missing value."""
        return f"'{cell}" if cell.islower() and cell in name.casefold().split() else cell

    def _language(self, row: Row) -> str:
        if not (typed := identifier(row.cell(self._columns.language))):
            return ""
        if language := find_language(typed):
            return language.code
        # A registrar's export may name any language, and that must not stop the class.
        note = f"There are no papers in '{typed[:40]}', so those students get the usual language."
        self._roster.notes += [] if note in self._roster.notes else [note]
        return ""

    def _made_id(self, row: Row, name: str) -> str:
        made = id_from_name(name)
        self._namesakes[made] += 1
        if self._namesakes[made] > 1:
            made += f"-{self._namesakes[made]}"
            self._roster.notes.append(f"Row {row.number}: another {name}, given the id {made}.")
        elif self._columns.ids:
            self._roster.notes.append(f"Row {row.number}: {name} has no id, and was given {made}.")
        return made


def _is_headed(rows: list[Row]) -> bool:
    return any(map(heading_strength, rows[:TITLE_ROWS]))


def _refuse_split_cells(rows: list[Row], columns: Columns) -> None:
    """A comma in a name, with no quotes round it, moves the rest of the row along."""
    body = [row for row in rows if row.number > columns.header.number and not columns.is_list]
    width = len(columns.header.cells) or min((len(row.cells) for row in body), default=0)
    is_padded = all(len(row.cells) > width for row in body)
    for row in (each for each in body if len(each.cells) > width):
        has_moved = any(row.cells[width:]) or (not is_padded and any(row.cells[width - 1 :]))
        if any(map(SUFFIX.fullmatch, row.cells)) or (columns.header.cells and has_moved):
            raise MlgenError(
                f"row {row.number} has more cells than there are columns, so they may have "
                'shifted. Put quotes round any name with a comma, such as "King, Jr., Martin".'
            )


def _refuse_more_students(number: int, rows: list[Row], columns: Columns, roster: Roster) -> None:
    """Another sheet may be a second section, or may be those who left. Only its author knows."""
    is_same_table = any(row.cells == columns.header.cells for row in rows[:-1])
    own: Columns | None
    try:
        own = Columns(rows, None, None, is_text=False)
    except MlgenError as error:
        if not is_same_table and _is_headed(rows[:-1]):
            raise MlgenError(f"sheet {number} may list students too, but {error}") from None
        own = columns if is_same_table else None
    # Notes have neither headings nor both ids and names, unless the first sheet has none either.
    if own and (_is_headed(rows) or (own.ids and own.names) or not columns.header.cells):
        known = Directory(roster.students)
        for each in _Reader(own).read(rows).students:
            if not known.candidates(each.id) and (own.ids or not known.named(each.name or "")):
                raise MlgenError(
                    f"sheet {number} has other students, such as {each.name or each.id}. Move "
                    "them to the first sheet if they are in the class, or else hide their sheet."
                )


def _tidied(sheet: list[Row]) -> list[Row]:
    rows = [Row(row.number, [*map(_tidy, row.cells)]) for row in sheet]
    if not any(any(row.cells[1:]) for row in rows):
        return [Row(row.number, _list_item(row.cells[0])) for row in rows]
    return headed_if_webwork(rows)


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", cell)).split())


def _list_item(line: str) -> list[str]:
    """A line of a plain list, less its bullet: "Sam", "00417 Sam" or "Sam <sam@example.edu>"."""
    line = re.sub(r"^(\d{1,4}[.)]|[-*•]) ", "", line)
    both = re.fullmatch(r"([A-Za-z]*\d{3,}) (\D+)|([^<]+) <([^<>@]+@[^<>]+)>", line)
    return [each for each in both.groups() if each] if both else [line]
