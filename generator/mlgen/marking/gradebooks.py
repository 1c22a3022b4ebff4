"""The tables that marking writes: the gradebook, the review list and the files for upload."""

import re
from collections.abc import Sequence

from mlgen.marking.marks import ClassMarks, StudentMarks
from mlgen.marking.overrides import HEADER
from mlgen.papers import Student

Table = list[list[str]]
Entry = tuple[Student, StudentMarks]


def points_text(points: float) -> str:
    return f"{points + 1e-9:.2f}".rstrip("0").rstrip(".")


def gradebook(marks: ClassMarks, absent: Sequence[Student]) -> Table:
    """A void part and a missing student have empty cells, which no average takes for 0."""
    present = [student for student in marks.students if student.handed_in]
    labels = sorted(
        {part.label for student in present for part in student.parts},
        key=lambda label: (int(label[:-1]), label),
    )
    header = ["id", "name", "paper", "status", "points", "max_points", "percent", *labels]
    rows = []
    for student in present:
        earned = {p.label: points_text(p.points) for p in student.parts if p.override != "void"}
        status = "to review" if any(part.to_review for part in student.parts) else "marked"
        totals = map(points_text, (student.points, student.max_points))
        percent = points_text(100 * student.points / student.max_points) if earned else ""
        about = [student.id, student.name or "", student.paper, status, *totals, percent]
        rows.append(about + [earned.get(label, "") for label in labels])
    rows += [[each.id, each.name or "", "", "missing", *[""] * len(header[4:])] for each in absent]
    return [header, *rows]


def review_list(marks: ClassMarks) -> Table:
    """It begins with the columns of the overrides table, so that rows can be pasted there."""
    rows = [
        [
            student.id,
            part.label,
            "",
            "",
            blank.column,
            blank.typed[:200],
            blank.key,
            blank.note,
            points_text(part.points),
            points_text(part.max_points),
        ]
        for student in marks.students
        for part in student.parts
        for blank in part.to_review
    ]
    rows += [
        [s.id, *[""] * 6, f"row {s.row} not marked: {s.reason}", "", ""] for s in marks.unknown
    ]
    return [[*HEADER, "column", "typed", "key", "why", "points_so_far", "max_points"], *rows]


def canvas_upload(entries: Sequence[Entry], title: str) -> Table:
    out_of = _out_of(entries)
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    # Canvas silently drops a column with either phrase in its title.
    header.append(re.sub("(Final|Current) Score", r"\1-Score", title))
    rows = [header, ["Points Possible", "", "", "", "", points_text(out_of)]]
    for student, marks in entries:
        canvas_id, login, section = (
            student.accounts.get(kind, "") for kind in ("canvas_id", "login", "section")
        )
        # Canvas would look for a student number in vain, if the id is only its own number.
        number = "" if student.id in (canvas_id, login) else student.id
        score = _scaled(marks, out_of)
        rows.append([student.name or student.id, canvas_id, number, login, section, score])
    return rows


def moodle_upload(entries: Sequence[Entry], title: str) -> Table:
    out_of = _out_of(entries)
    return [["ID number", "Email address", "Username", "Full name", title]] + [
        [
            student.id,
            student.accounts.get("email", ""),
            student.accounts.get("login", ""),
            student.name or "",
            _scaled(marks, out_of) or "-",
        ]
        for student, marks in entries
    ]


def _out_of(entries: Sequence[Entry]) -> float:
    totals = [marks.max_points for _, marks in entries]
    return max(set(totals), key=lambda total: (totals.count(total), total), default=0)


def _scaled(marks: StudentMarks, out_of: float) -> str:
    """A column has one maximum, so a student with a part voided is scaled to the usual one."""
    return points_text(marks.points * out_of / marks.max_points) if marks.max_points else ""
