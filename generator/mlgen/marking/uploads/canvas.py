"""Canvas finds a student by ID, SIS User ID, SIS Login ID or name, in that order."""

import re
from collections import Counter
from collections.abc import Sequence

from mlgen.marking.uploads.download import Column, Download, IdKind, number_in
from mlgen.marking.uploads.titles import kept_by_canvas
from mlgen.marking.uploads.totals import Total, email_address, student_number, with_marks
from mlgen.model.marks import points_text
from mlgen.model.paper import Student
from mlgen.roster.full_names import spelling
from mlgen.roster.ids import label
from mlgen.spreadsheets import Row, Table, csv_bytes

_IDS: dict[IdKind, str] = {"canvas_id": "ID", "number": "SIS User ID", "login": "SIS Login ID"}
_MAXIMA = "Points Possible"


def canvas_upload(
    totals: Sequence[Total], column: str, out_of: float, classmates: Sequence[Student] = ()
) -> bytes:
    """`classmates` are the rest of the roster, any of whom may share a name with these."""
    everyone = {each.id: each for each in (*classmates, *(total.student for total in totals))}
    bearers = Counter(spelling(each.name or "") for each in everyone.values())
    rows = []
    for total in with_marks(totals, CanvasDownload.takes_excused):
        student, accounts = total.student, total.student.accounts
        canvas_id = accounts.get("canvas_id", "")
        # With no id that it knows, Canvas takes the first student of that name. This makes it ask.
        is_shared = not canvas_id and bearers[spelling(student.name or "")] > 1
        name = student.name if student.name and not is_shared else label(student)
        ids = [canvas_id, student_number(student), accounts.get("login") or email_address(student)]
        rows.append([name, *ids, accounts.get("section", ""), total.scaled_to(out_of)])
    return _file(["Student", *_IDS.values(), "Section", column], out_of, rows)


class CanvasDownload(Download):
    platform = "Canvas"
    takes_excused = True

    @staticmethod
    def recognises(rows: list[Row]) -> bool:
        header = rows[0].cells
        starts = header[:2] == ["Student", "ID"] or header[:3] == ["LastName", "FirstName", "ID"]
        return starts and "Section" in header

    def __init__(self, rows: list[Row]) -> None:
        self.header = rows[0].cells
        self.kept = list(range(self.header.index("Section") + 1))
        self.names = list(range(self.header.index("ID")))
        kept = self.kept_headings()
        self.ids = {kind: kept.index(heading) for kind, heading in _IDS.items() if heading in kept}
        maxima = next((row for row in rows if row.cell(0) == _MAXIMA), Row(0, []))
        self.students = [row for row in rows[1:] if row is not maxima and row.cell(0)]
        self.columns = []
        for index, heading in enumerate(self.header):
            title, maximum = re.sub(r"\s\(\d+\)$", "", heading), number_in(maxima.cell(index))
            # A column that was added by hand has no id. A total has "(read only)" for a maximum.
            if maximum is not None or (title != heading and not maxima.cell(index)):
                self.columns.append(Column(index, heading, [title], maximum))

    def new_column(self, title: str, out_of: float) -> Column:
        return Column(None, title, [title], out_of)

    def advice(self, column: Column, rows: Table) -> list[str]:
        return ["When Canvas asks, choose 'A new assignment'."] if column.index is None else []

    def upload(self, column: Column, maximum: float, rows: Table) -> bytes:
        return _file([*self.kept_headings(), column.heading], maximum, rows)


def _file(header: list[str], out_of: float, rows: Table) -> bytes:
    *about, heading = header
    # Canvas takes this row for the assignment's new maximum, so it must never say 0.
    maxima = [_MAXIMA, *[""] * len(about[1:]), points_text(out_of) if out_of else ""]
    return csv_bytes([[*about, kept_by_canvas(heading)], maxima, *rows], bom=False)
