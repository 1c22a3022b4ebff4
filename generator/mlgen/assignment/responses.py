"""The empty responses table: a row for each student, and a column for each blank."""

from mlgen.model.exercise import Part
from mlgen.model.manifest import Manifest
from mlgen.model.paper import column_names


def blank_table(manifest: Manifest) -> list[list[str]]:
    """`paper` ties each row to the questions that it answers, even after those have changed."""
    papers = list(manifest.current())
    headers = [paper.header for paper in papers]
    answers = [column for column, _, _ in papers[0].blanks()] if papers else []
    only_code = headers[0].code if len(headers) == 1 else ""
    rows = [[each.id, each.name or "", only_code] for each in manifest.header.roster]
    rows += [[h.student.id, h.student.name or "", h.code] for h in headers if h.role == "student"]
    rows += [["", "", each.student.id] for each in headers if each.role == "spare"]
    header = ["id", "name", *(["paper"] if rows or len(headers) > 1 else []), *answers]
    return [header, *(row + [""] * len(answers) for row in rows)]


def columns_of(exercise_number: int, part: Part) -> list[str]:
    return column_names(f"{exercise_number}{part.label}", len(part.blanks))
