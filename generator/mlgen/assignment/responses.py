"""The empty responses table: a row for each student, and a column for each blank."""

from mlgen.assignment.accommodations import named_copies
from mlgen.model.exercise import Part
from mlgen.model.manifest import Manifest
from mlgen.model.order import all_labels
from mlgen.model.paper import column_names


def blank_table(manifest: Manifest) -> list[list[str]]:
    papers, rows = list(manifest.current()), student_rows(manifest)
    unlike = papers if manifest.is_shuffled else papers[:1]
    answers = all_labels((column for column, _, _ in paper.blanks()) for paper in unlike)
    header = ["id", "name", *(["paper"] if rows or len(papers) > 1 else []), *answers]
    return [header, *(row + [""] * len(answers) for row in rows)]


def student_rows(manifest: Manifest) -> list[list[str]]:
    """Id, name and paper. That ties each row to its questions, even after those have changed."""
    headers = [paper.header for paper in manifest.current()]
    only_code = headers[0].code if len(headers) == 1 else ""
    versions = {student.id: paper.header.student.id for student, paper in named_copies(manifest)}
    rows = [
        [each.id, each.name or "", only_code or versions.get(each.id, "")]
        for each in manifest.header.roster
    ]
    rows += [[h.student.id, h.student.name or "", h.code] for h in headers if h.role == "student"]
    return rows + [["", "", each.student.id] for each in headers if each.role == "spare"]


def columns_of(exercise_number: int, part: Part) -> list[str]:
    return column_names(f"{exercise_number}{part.label}", len(part.blanks))
