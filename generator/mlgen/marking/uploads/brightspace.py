"""Brightspace finds a student by OrgDefinedId or Username, and an item by its exact name."""

import re

from mlgen.marking.uploads.download import Column, Download, IdKind, is_usable_id, number_in
from mlgen.roster.headings import heading_key
from mlgen.spreadsheets import Row, Table, csv_bytes

_IDS: dict[IdKind, str] = {"number": "orgdefinedid", "login": "username", "email": "email"}
_LINE_END = "End-of-Line Indicator"
_ITEM = re.compile(
    r"(.+) (Points Grade|Weighted Grade|Scheme Symbol|Grade Symbol|Text Grade)(?: <(.*)>)?"
)


class BrightspaceDownload(Download):
    platform = "Brightspace"

    @staticmethod
    def recognises(rows: list[Row]) -> bool:
        header = rows[0].cells
        return _LINE_END in header or any(" Points Grade <" in heading for heading in header)

    def __init__(self, rows: list[Row]) -> None:
        self.header, self.students = rows[0].cells, rows[1:]
        keys = [heading_key(heading) for heading in self.header]
        self.ids = {kind: keys.index(key) for kind, key in _IDS.items() if key in keys}
        self.names = [keys.index(key) for key in ("firstname", "lastname") if key in keys]
        # Its import takes no names or emails.
        self.kept = [index for kind, index in self.ids.items() if kind != "email"]
        items = [
            (at, found) for at, each in enumerate(self.header) if (found := _ITEM.fullmatch(each))
        ]
        in_points = {found[1] for _, found in items if found[2] == "Points Grade"}
        self.columns = [
            _column(index, found)
            for index, found in items
            if found[2] == "Points Grade" or found[1] not in in_points
        ]

    def upload(self, column: Column, maximum: float, rows: Table) -> bytes:
        header = [*self.kept_headings(), column.heading, _LINE_END]
        return csv_bytes([header, *([*row, "#"] for row in rows)])


def _column(index: int, found: re.Match[str]) -> Column:
    heading, title, shown, details = found[0], found[1], found[2], found[3] or "Numeric"
    maximum = re.search(r"MaxPoints:(\S+)", details)
    obstacle = ""
    if shown != "Points Grade" or not details.startswith("Numeric"):
        obstacle = "does not show points. Choose a numeric item, and export its Points grade."
    elif not is_usable_id(heading):
        obstacle = "begins like a spreadsheet formula. Rename it, and download again."
    return Column(index, heading, [title], number_in(maximum[1]) if maximum else None, obstacle)
