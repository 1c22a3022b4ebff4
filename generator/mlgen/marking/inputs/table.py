"""A filled responses table, or a form's or a quiz's export, as submissions. Also a grid's rows."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mlgen.marking.inputs.columns import ResponseColumns, names_a_student
from mlgen.marking.inputs.headings import answer_columns, joined_headings
from mlgen.marking.inputs.submission_order import with_clues_to_order
from mlgen.model.submission import Submission
from mlgen.roster.ids import looks_like_id
from mlgen.spreadsheets import Row, Sheet, open_sheets
from mlgen.support.errors import MlgenError

_ROWS_ABOVE_THE_HEADER = 100
_GRID_HEADING = re.compile(r".+ \((bonus )?max [\d.,]+( (only )?rubric \d+)?\)( only rubric \d+)?")


class NoHeaderError(MlgenError):
    """The file may be some other kind of table."""


class TableKind(NamedTuple):
    """What the cells hold, and how messages speak of them."""

    columns: Callable[[Sequence[str]], dict[int, str]]
    cell: str
    example_columns: str
    file_name: str
    example_cell: str

    @property
    def start(self) -> str:
        return f"Start from the {self.file_name} in the assignment's folder."


_RESPONSES = TableKind(answer_columns, "answer", "`1a` and `1b.2`", "responses.csv", "0,49")


def read_table(path: Path, is_trusted: bool = False) -> list[Submission]:
    """Every row below the header, of each sheet that has columns of answers."""
    tables = tables_in(path, _RESPONSES)
    headings = (table.headings[at] for table in tables for at in table.columns.answers)
    if not is_trusted and all(map(_GRID_HEADING.fullmatch, headings)):
        raise MlgenError(
            f"{path} seems to be a grid of marks. Give it with --points, or add --trust if it "
            "holds students' answers."
        )
    return [each for table in tables for each in table.read(names_sheet=len(tables) > 1)]


def tables_in(path: Path, kind: TableKind) -> list["_Table"]:
    sheets = open_sheets(path)
    found = [_find_table(sheet, kind) for sheet in sheets]
    tables = [each for each in found if each and (not each.sheet.is_hidden or each.has_answers)]
    if not tables:
        raise NoHeaderError(
            f"{path} has no header row with a column `id` and columns such as "
            f"{kind.example_columns}. {kind.start}"
        )
    for sheet, table in zip(sheets, found, strict=True):
        if not table and any(each.could_continue_in(sheet) for each in tables):
            raise MlgenError(
                f"{sheet.place(sheet.rows[0].number, 0)} seems to begin more {kind.cell}s, with "
                "no header. Copy the header above them, or delete the sheet."
            )
    return tables


class _Table:
    def __init__(self, sheet: Sheet, index: int, headings: list[str], kind: TableKind) -> None:
        self.sheet, self._kind = sheet, kind
        self._header = sheet.rows[index]
        self.headings = headings
        repeats = [_filled(row) for row in sheet.rows[max(index - 1, 0) : index + 1]]
        self._rows = [row for row in sheet.rows[index + 1 :] if _filled(row) not in repeats]
        self.columns = ResponseColumns(headings, self._rows, kind.columns(headings))

    @property
    def has_answers(self) -> bool:
        return any(row.cell(at) for row in self._rows for at in self.columns.answers)

    @property
    def unread(self) -> list[str]:
        """The headings of the other columns that hold anything."""
        others = (each for each in enumerate(self.headings) if each[0] not in self._used)
        return [name for at, name in others if any(row.cell(at) for row in self._rows)]

    @property
    def _used(self) -> set[int]:
        columns = self.columns
        used = {*columns.answers, *columns.students, *columns.papers, columns.time}
        return {at for at in used if at is not None}

    def could_continue_in(self, sheet: Sheet) -> bool:
        first, columns = sheet.rows[0], self.columns
        has_id = any(looks_like_id(first.cell(at)) for at in columns.ids + columns.accounts)
        return has_id and any(_is_number(first.cell(at)) for at in columns.answers)

    def read(self, names_sheet: bool) -> list[Submission]:
        self._check_header()
        if self._kind is _RESPONSES:
            self.sheet.restore_typed_formulas(self._header.number, self.columns.answers)
        for row in self._rows:
            self._check_row(row)
        self._check_cells()
        columns = self.columns
        submissions = [
            Submission(
                source=self.sheet.path.name,
                sheet=self.sheet.name if names_sheet else "",
                row=row.number,
                ids=[row.cell(at) for at in columns.ids],
                accounts=[self._account(row, at) for at in columns.accounts],
                name=columns.name(row),
                paper=next(filter(None, map(row.cell, columns.papers)), ""),
                time=None if columns.time is None else row.cell(columns.time),
                sequence=_whole_number(row.cell(columns.sequence)),
                answers={name: row.cell(at) for at, name in columns.answers.items()},
            )
            for row in self._rows
        ]
        return with_clues_to_order(submissions)

    def _account(self, row: Row, at: int) -> str:
        """Where it collects no email, a form writes "anonymous" in its own language."""
        cell = row.cell(at)
        is_collected = self.columns.counter is not None and self.columns.emails[:1] == [at]
        return "" if cell.casefold() == "anonymous" or (is_collected and "@" not in cell) else cell

    def _check_header(self) -> None:
        sheet, number = self.sheet, self._header.number
        if sheet.is_hidden:
            raise MlgenError(
                f"{sheet.path} has {self._kind.cell}s on the hidden sheet '{sheet.name}'. Unhide "
                "it if they count, or else delete it."
            )
        seen = set()
        for at, name in self.columns.answers.items():
            if f"{name} accept" in self.headings:
                raise MlgenError(
                    f"{sheet.path} is a marking sheet, which holds the key. {self._kind.start}"
                )
            if name in seen:
                raise MlgenError(
                    f"{sheet.place(number, at)}: there are two columns for {name}. Rename or "
                    "remove one."
                )
            seen.add(name)

    def _check_row(self, row: Row) -> None:
        sheet, headings, kind = self.sheet, self.headings, self._kind
        if _is_header(row):
            raise MlgenError(
                f"{sheet.place(row.number, 0)} begins a second header, with other columns. Move "
                "it and its rows to a file of their own."
            )
        first = min(self.columns.answers)
        named = [*headings, *[""] * len(row.cells)]
        stray = next(
            (at for at in range(first, len(row.cells)) if row.cells[at] and not named[at]), 0
        )
        if stray and (sheet.name or any(headings[stray:])):
            raise MlgenError(
                f"{sheet.place(row.number, stray)} has no heading of its own, so row {row.number} "
                "has more cells than headings. Give each column one, such as "
                f"{kind.example_columns}, or move the cell."
            )
        if stray or (not sheet.name and len(row.cells) > self._usual_width):
            raise MlgenError(
                f"{sheet.path}, row {row.number} has more cells than the header, so its "
                f"{kind.cell}s may have shifted. Put quotes round any {kind.cell} with a comma, "
                f'such as "{kind.example_cell}".'
            )

    @cached_property
    def _usual_width(self) -> int:
        """The header's, unless a program has ended every row with a separator."""
        # Among marks, which nothing else can check, every row may as well have a 3,5.
        widths = [len(row.cells) for row in self._rows if self._kind is _RESPONSES]
        return max(len(self.headings), min(widths) if len(widths) > 1 else 0)

    def _check_cells(self) -> None:
        columns, header = self.columns, self._header.number
        self.sheet.refuse_unclear_cells(header, self._used)
        for rows, across in self.sheet.merged:
            shared = [at for at in columns.answers if at in across]
            if rows[0] > header and len(shared) > 1 and shared[0] == across[0]:
                raise MlgenError(
                    f"{self.sheet.place(rows[0], across[0])} is merged across several answers. "
                    "Unmerge it, and give each answer its own cell."
                )


def _find_table(sheet: Sheet, kind: TableKind) -> _Table | None:
    above: Sequence[str] = ()
    for index, row in enumerate(sheet.rows[:_ROWS_ABOVE_THE_HEADER]):
        headings = joined_headings(above, row.cells)
        above = row.cells
        if len(_filled(row)) > 1 and kind.columns(headings):
            table = _Table(sheet, index, headings, kind)
            if table.columns.students:
                return table
            if len(table.columns.answers) > 1 and table.has_answers:
                raise MlgenError(
                    f"{sheet.place(row.number, 0)}: these {kind.cell}s have no header such as "
                    "`id`, `email` or `name` to say whose they are. Add one to "
                    "the students' column."
                )
    return None


def _is_header(row: Row) -> bool:
    """A student's own row may hold the word "Student", or an answer such as 2x."""
    answers = answer_columns(row.cells)
    if not answers:
        return False
    others = [cell for at, cell in enumerate(row.cells) if at not in answers]
    about_students = sum(map(names_a_student, others))
    has_data = any(looks_like_id(cell) or _is_number(cell) for cell in others)
    return about_students > 1 or (not has_data and about_students + len(answers) > 1)


def _filled(row: Row) -> dict[int, str]:
    return {at: cell for at, cell in enumerate(row.cells) if cell}


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"-?\d+([.,]\d+)?", cell))


def _whole_number(cell: str) -> int | None:
    return int(cell) if re.fullmatch(r"\d{1,9}", cell) else None
