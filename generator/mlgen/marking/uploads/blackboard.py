"""Blackboard finds a student by Username, and a column by the id that ends its heading."""

import csv
import re

from mlgen.marking.uploads.download import Column, Download, IdKind, is_usable_id, number_in
from mlgen.roster.headings import Meaning, meaning_of
from mlgen.spreadsheets import Row, Table, csv_bytes

# "Homework 1 [Total Pts: 10 Score] |550101", in any language.
_MARKS_HEADING = re.compile(r"(.+?) ?\[[^\[\]:]+: ?([^\[\]\d]*)([\d.,]+) ?([^\[\]]*)\] ?\|\d+")
_SHOWS_POINTS = ("", "Score", "Puntuación", "Pontuação", "Punktzahl")
# Each id's heading, and its place after the two names where the heading is in another language.
_IDS: dict[IdKind, tuple[Meaning, int]] = {
    "login": (Meaning.LOGIN, 2),
    "number": (Meaning.STUDENT_NUMBER, 3),
}


class _QuotedTabs(csv.excel_tab):
    quoting = csv.QUOTE_ALL


class BlackboardDownload(Download):
    platform = "Blackboard"
    suffix = ".xls"

    @staticmethod
    def recognises(rows: list[Row]) -> bool:
        header = rows[0].cells
        has_usual_start = header[:4] == ["Last Name", "First Name", "Username", "Student ID"]
        return has_usual_start or any(map(_MARKS_HEADING.fullmatch, header))

    def __init__(self, rows: list[Row]) -> None:
        self.header, self.students = rows[0].cells, rows[1:]
        self.columns = [
            _column(index, found)
            for index, heading in enumerate(self.header)
            if (found := _MARKS_HEADING.fullmatch(heading))
        ]
        leading = min((column.index or 0 for column in self.columns), default=len(self.header))
        meanings = [meaning_of(heading) for heading in self.header[:leading]]
        self.ids = {
            kind: meanings.index(meaning) if meaning in meanings else usual
            for kind, (meaning, usual) in _IDS.items()
            if meaning in meanings or (usual < leading and leading >= 6)
        }
        self.kept = list(range(max(self.ids.values()) + 1)) if "login" in self.ids else []
        self.names = [index for index in self.kept[:2] if index not in self.ids.values()]

    def cannot_take(self, rows: Table) -> dict[int, str]:
        why = "their username is empty, or begins like a spreadsheet formula"
        return {at: why for at, row in enumerate(rows) if not is_usable_id(row[self.ids["login"]])}

    def upload(self, column: Column, maximum: float, rows: Table) -> bytes:
        """As Blackboard itself writes an .xls: UTF-16 text with tabs."""
        table = [[*self.kept_headings(), column.heading], *rows]
        return csv_bytes(table, dialect=_QuotedTabs).decode().encode("utf-16-le")


def _column(index: int, found: re.Match[str]) -> Column:
    title, up_to, maximum, shown = found.groups()
    obstacle = ""
    if up_to.strip():
        obstacle = "is calculated from other columns. Choose another with --column."
    elif shown not in _SHOWS_POINTS:
        obstacle = "does not show points. Set it to display the score, and download again."
    return Column(index, found[0], [title], number_in(maximum), obstacle)
