"""The empty responses table: a row for each student, and a column for each blank."""

from mlgen.manifest import Manifest
from mlgen.papers import column_names
from mlgen.records import Part


def blank_table(manifest: Manifest) -> list[list[str]]:
    """`paper` ties each row to the questions that it answers, even after those have changed."""
    papers = list(manifest.current())
    covers = [paper.cover for paper in papers]
    answers = [
        column
        for number, exercise in enumerate(papers[0].read().exercises if papers else [], 1)
        for part in exercise.parts
        for column in columns_of(number, part)
    ]
    only_code = covers[0].code if len(covers) == 1 else ""
    rows = [[each.id, each.name or "", only_code] for each in manifest.header.roster]
    rows += [[c.student.id, c.student.name or "", c.code] for c in covers if c.role == "student"]
    rows += [["", "", cover.student.id] for cover in covers if cover.role == "spare"]
    header = ["id", "name", *(["paper"] if rows or len(covers) > 1 else []), *answers]
    return [header, *(row + [""] * len(answers) for row in rows)]


def columns_of(exercise_number: int, part: Part) -> list[str]:
    return column_names(f"{exercise_number}{part.label}", len(part.blanks))
