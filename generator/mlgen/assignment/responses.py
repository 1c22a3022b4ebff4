"""The empty responses table: a row for each student, and a column for each blank."""

from mlgen.model.exercise import Part
from mlgen.model.manifest import Manifest
from mlgen.model.paper import column_names


def blank_table(manifest: Manifest) -> list[list[str]]:
    """`paper` ties each row to the questions that it answers, even after those have changed."""
    papers = list(manifest.current())
    paper_headers = [paper.header for paper in papers]
    answers = [
        column
        for number, exercise in enumerate(papers[0].read().exercises if papers else [], 1)
        for part in exercise.parts
        for column in columns_of(number, part)
    ]
    only_code = paper_headers[0].code if len(paper_headers) == 1 else ""
    rows = [[each.id, each.name or "", only_code] for each in manifest.header.roster]
    rows += [
        [c.student.id, c.student.name or "", c.code] for c in paper_headers if c.role == "student"
    ]
    rows += [
        ["", "", paper_header.student.id]
        for paper_header in paper_headers
        if paper_header.role == "spare"
    ]
    header = ["id", "name", *(["paper"] if rows or len(paper_headers) > 1 else []), *answers]
    return [header, *(row + [""] * len(answers) for row in rows)]


def columns_of(exercise_number: int, part: Part) -> list[str]:
    return column_names(f"{exercise_number}{part.label}", len(part.blanks))
