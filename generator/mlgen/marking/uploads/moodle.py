"""Moodle finds every student by one column, which the teacher chooses, and reads no maximum."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from mlgen.marking.uploads.download import Column, Download, IdKind, is_usable_id, number_in
from mlgen.marking.uploads.totals import Total, Upload, email_address, student_number, with_marks
from mlgen.roster.directory import is_rounded
from mlgen.roster.headings import Meaning, meaning_of
from mlgen.roster.ids import label
from mlgen.spreadsheets import Row, Table, csv_bytes

_HEADER = ["ID number", "Email address", "Username", "Full name"]
# Email first, since a site may have no ID numbers.
_ID_COLUMNS = [1, 0, 2]
# A grade item that an import makes is out of 100.
_PERCENT = " (%)"
_MARKS_HEADING = re.compile(r"(.+?)\s*[(（]([^()（）]+)[)）]", re.DOTALL)
# Any other words before a colon may be part of the title: "Resit: Midterm".
_ACTIVITY = re.compile(
    "(Assignment|Quiz|Aufgabe|Test|Devoir|Tarea|Cuestionario|Tarefa|Questionário|Compito|Opdracht"
    r"|Задание|Тест|作业|作業|課題)\s?[:：]\s*"
)
_KINDS: dict[Meaning | None, IdKind] = {Meaning.STUDENT_NUMBER: "number", Meaning.LOGIN: "login"}


def moodle_upload(totals: Sequence[Total], column: str) -> Upload:
    """In per cent, and without anyone whom Moodle could not find, unless that is everyone."""
    marked = with_marks(totals)
    rows, notices = [*map(_row, marked)], []
    key = _fullest(rows, _ID_COLUMNS)
    lacking = [label(total.student) for total in marked if not is_usable_id(_row(total)[key])]
    if 0 < len(lacking) < len(rows):
        rows, whom = [row for row in rows if is_usable_id(row[key])], ", ".join(lacking)
        notices.append(f"Not in moodle.csv, as the roster has no {_HEADER[key]} for them: {whom}.")
    return Upload("moodle.csv", _file([*_HEADER, column + _PERCENT], rows, _ID_COLUMNS), notices)


class MoodleDownload(Download):
    """Read by its shape, since its headings are in the teacher's language."""

    platform = "Moodle"
    # One mark over 100 aborts its whole import.
    may_exceed = False

    @staticmethod
    def recognises(rows: list[Row]) -> bool:
        header = rows[0].cells
        # The last column has the time of the download, in seconds.
        times = {row.cell(len(header) - 1) for row in rows[1:]}
        is_timed = all(re.fullmatch(r"\d{10}", time) or is_rounded(time) for time in times)
        return any(each.endswith((" (Real)", " (Percentage)")) for each in header) or (
            bool(times) and is_timed and any(map(_MARKS_HEADING.fullmatch, header[2:]))
        )

    def __init__(self, rows: list[Row]) -> None:
        self.header, self.students = rows[0].cells, rows[1:]
        items: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
        seen: list[str] = []
        # A profile field before the emails may end in brackets, as an item's heading does.
        emails = next(filter(self._has_emails, range(len(self.header))), -1)
        for index, heading in enumerate(self.header):
            if index > emails and (found := _MARKS_HEADING.fullmatch(heading)):
                # An item has a column for each way of showing it, and two may share a name.
                items[found[1], seen.count(heading)].append(index)
            seen.append(heading)
        self.columns = [self._column(title, indexes) for (title, _), indexes in items.items()]
        self.kept = list(range(min((each[0] for each in items.values()), default=0)))
        self.ids = self._id_columns()
        self.names = [index for index in self.kept[:2] if index not in self.ids.values()]

    def new_column(self, title: str, out_of: float) -> Column:
        return Column(None, title + _PERCENT, [title], 100)

    def cannot_take(self, rows: Table) -> dict[int, str]:
        key = self._key(rows)
        why = f"Moodle cannot find them by '{self.header[key]}'"
        return {at: why for at, row in enumerate(rows) if not is_usable_id(row[key])}

    def advice(self, column: Column, rows: Table) -> list[str]:
        item = "New grade item" if column.index is None else column.titles[0]
        key = self.header[self._key(rows)]
        return [f"In Moodle's import, identify users by '{key}' and map the marks to '{item}'."]

    def upload(self, column: Column, maximum: float, rows: Table) -> bytes:
        return _file([*self.kept_headings(), column.heading], rows, [*self.ids.values()])

    def _key(self, rows: Table) -> int:
        return _fullest(rows, [self.ids[kind] for kind in sorted(self.ids)])  # email first

    def _cells(self, index: int) -> list[str]:
        return [cell for row in self.students if (cell := row.cell(index)) not in ("", "-")]

    def _has_emails(self, index: int) -> bool:
        cells = self._cells(index)
        return bool(cells) and all("@" in cell for cell in cells)

    def _id_columns(self) -> dict[IdKind, int]:
        ids: dict[IdKind, int] = {}
        for index in self.kept:
            kind = _KINDS.get(meaning_of(self.header[index]))
            if kind or self._has_emails(index):
                ids.setdefault(kind or "email", index)
        # Unless the site chose others: two names, ID number, institution, department and email.
        if ids.get("email") == 5 and 2 not in ids.values():
            ids.setdefault("number", 2)
        return ids

    def _column(self, title: str, indexes: list[int]) -> Column:
        shares = [
            index
            for index in indexes
            if self.header[index].endswith("(Percentage)")
            or any(re.fullmatch(r"[\d.,]+\s?%", cell) for cell in self._cells(index)[:1])
        ]
        titles = [title, title[found.end() :]] if (found := _ACTIVITY.match(title)) else [title]
        maximum = 100.0 if title.endswith(_PERCENT) else None
        index = indexes[0]  # Moodle puts points before percentages, letters and feedback
        if index in shares or not all(re.match(r"-?\d", cell) for cell in self._cells(index)):
            obstacle = "does not show points. Export it with the grade display type Real."
            return Column(index, self.header[index], titles, None, obstacle)
        if shares:
            pairs = [
                (row.cell(index), row.cell(shares[0]).rstrip("% \xa0")) for row in self.students
            ]
            maximum = _only_maximum(pairs) or maximum
        return Column(index, self.header[index], titles, maximum)


def _only_maximum(pairs: list[tuple[str, str]]) -> float | None:
    """The one maximum, in quarter points, that makes these rounded marks these percentages."""
    # Both have the same decimals, but a workbook drops the zeros at the end of a mark.
    decimals = (re.findall(r"[.,](\d{1,9})$", text) for pair in pairs for text in pair)
    error = 0.5001 * 0.1 ** max((len(found[0]) for found in decimals if found), default=0)
    low, high = 0.0, math.inf
    for mark, share in (map(number_in, pair) for pair in pairs):
        if mark and share and min(mark, share) > error:
            low = max(low, 100 * (mark - error) / (share + error))
            high = min(high, 100 * (mark + error) / (share - error))
    nearest = math.ceil(4 * low) / 4
    return nearest if nearest <= high < low + 0.25 else None


def _row(total: Total) -> list[str]:
    student = total.student
    ids = [student_number(student), email_address(student), student.accounts.get("login", "")]
    return [*ids, student.name or "", total.scaled_to(100, MoodleDownload.may_exceed)]


def _fullest(rows: Table, id_columns: list[int]) -> int:
    return max(id_columns, key=lambda index: sum(is_usable_id(row[index]) for row in rows))


def _file(header: list[str], rows: Table, id_columns: list[int]) -> bytes:
    """Moodle gives the mark in a row with no id to the student above.

    So a column with any gap has one in the first row, where Moodle stops and asks for another.
    """
    rows = sorted(map(list, rows), key=lambda row: sum(bool(row[index]) for index in id_columns))
    for index in id_columns:
        if rows and rows[0][index] and not all(row[index] for row in rows):
            rows[0][index] = ""
    return csv_bytes([header, *rows], bom=False)
