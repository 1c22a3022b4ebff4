"""The empty grid for marks by hand: a row for each student, and a column for each part."""

from mlgen.assignment.responses import student_rows
from mlgen.assignment.rubric_numbers import RubricNumbers
from mlgen.model.manifest import Manifest
from mlgen.model.marks import points_text

_ROWS_WITH_NO_ROSTER = 30


def blank_grid(manifest: Manifest) -> list[list[str]]:
    """Where the rows have no paper's code, a heading has one, which tells the exam."""
    paper = next(manifest.current(), None)
    if paper is None:
        return [["id", "name", "paper"]]
    rows = student_rows(manifest) or [["", "", ""]] * _ROWS_WITH_NO_ROSTER
    has_codes = bool(rows[0][2]) and not manifest.header.design.shows_versions
    header = ["id", "name", "paper" if has_codes else f"version (exam {paper.header.code})"]
    rubrics = RubricNumbers(manifest)
    exercises = zip(paper.header.slots, paper.answers(), strict=True)
    for number, (slot, exercise) in enumerate(exercises, 1):
        for part in exercise.parts:
            rubric = rubrics.of(slot, part.name)
            about = f"{'bonus ' * part.is_bonus}max {points_text(part.points)}"
            header.append(f"{number}{part.label} ({about}{f' rubric {rubric}' * (rubric > 1)})")
    return [header, *(row + [""] * len(header[3:]) for row in rows)]
