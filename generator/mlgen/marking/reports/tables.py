"""The gradebook and the review list."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from mlgen.marking.inputs.overrides import HEADER
from mlgen.marking.record import Listed
from mlgen.model.marks import ClassMarks, Doubt, StudentMarks, points_text
from mlgen.model.paper import Student
from mlgen.spreadsheets import Table

# It begins with the columns of the overrides table, so that rows can be pasted there.
_REVIEW_HEADER = (
    *(*HEADER, "column", "typed", "key", "why", "points_so_far", "max_points"),
    *("name", "paper", "decision", "item"),
)
_LONGEST_ANSWER = 2000


def gradebook(marks: ClassMarks, known: Sequence[Student]) -> Table:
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
        totals = map(points_text, (student.points, student.max_points))
        percent = points_text(100 * student.points / student.max_points) if earned else ""
        about = [student.id, student.name or "", student.paper, student.status, *totals, percent]
        rows.append(about + [earned.get(label, "") for label in labels])
    names = {each.id: each.name or "" for each in known}
    waiting = [each.id for each in marks.students if each.doubts and not each.handed_in]
    for status, ids in (("to review", waiting), ("missing", marks.missing)):
        rows += [[each, names[each], "", status, *[""] * len(header[4:])] for each in ids]
    return [header, *rows]


def review_list(marks: ClassMarks) -> tuple[Table, dict[str, Listed]]:
    """Whole submissions first. Also returns what each row shows, by its item."""
    doubts = {d.key: d for d in (*marks.unknown, *(d for s in marks.students for d in s.doubts))}
    rows = [*map(_submission_row, doubts.values())]
    rows += [row for student in marks.students for row in _answer_rows(student)]
    table = [[row.get(name, "") for name in _REVIEW_HEADER] for row in rows]
    listed = {row["item"]: Listed(row["id"], row["paper"]) for row in rows}
    return [list(_REVIEW_HEADER), *table], listed


def _submission_row(doubt: Doubt) -> dict[str, str]:
    return {
        "id": doubt.student or doubt.id,
        "typed": doubt.id,
        "why": f"{doubt.place}: {doubt.reason}",
        "name": doubt.name,
        "paper": doubt.paper,
        "item": doubt.key,
    }


def _answer_rows(student: StudentMarks) -> Iterator[dict[str, str]]:
    """Answers wait until it is known whose they are, and to which paper."""
    for part in student.parts if student.handed_in and not student.doubts else ():
        for blank in part.to_review:
            is_shared = len(part.blanks) > 1
            yield {
                "id": student.id,
                "part": part.label,
                "column": blank.column,
                "typed": blank.typed[:_LONGEST_ANSWER],
                "key": blank.key,
                "why": blank.note + f" (give points for all of {part.label})" * is_shared,
                "points_so_far": points_text(part.points),
                "max_points": points_text(part.max_points),
                "name": student.name or "",
                "paper": student.paper,
                "item": "s" + sha256(student.id.encode()).hexdigest()[:12],
            }
