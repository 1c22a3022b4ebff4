"""The empty grid for marks by hand: a row for each student, and a column for each part."""

from collections.abc import Iterator

from mlgen.assignment.responses import student_rows
from mlgen.assignment.rubric_numbers import RubricNumbers
from mlgen.model.manifest import Manifest, StoredPaper
from mlgen.model.marks import points_text
from mlgen.model.order import all_labels

_ROWS_WITH_NO_ROSTER = 30


def blank_grid(manifest: Manifest) -> list[list[str]]:
    """Where the rows have no paper's code, a heading has one, which tells the exam."""
    paper = next(manifest.current(), None)
    if paper is None:
        return [["id", "name", "paper"]]
    rows = student_rows(manifest) or [["", "", ""]] * _ROWS_WITH_NO_ROSTER
    has_codes = bool(rows[0][2]) and not manifest.header.design.shows_versions
    # Version A keeps its code when the others are shuffled, so it would not tell the printing.
    code = next((x for x in manifest.current() if x.header.order), paper).header.code
    header = ["id", "name", "paper" if has_codes else f"version (the letter; grid {code})"]
    rubrics = RubricNumbers(manifest)
    unlike = manifest.current() if manifest.is_shuffled else [paper]
    parts = {each.header.student.id: dict(_about_parts(each, rubrics)) for each in unlike}
    for label in all_labels(parts.values()):
        said = [
            f"{x}: " * (len(parts) > 1) + own[label] for x, own in parts.items() if label in own
        ]
        header.append(f"{label} ({'; '.join(said)})")
    return [header, *(row + [""] * len(header[3:]) for row in rows)]


def _about_parts(paper: StoredPaper, rubrics: RubricNumbers) -> Iterator[tuple[str, str]]:
    exercises = zip(paper.header.slots, paper.answers(), strict=True)
    for number, (slot, exercise) in enumerate(exercises, 1):
        for part in exercise.parts:
            rubric = rubrics.of(slot, part.name)
            about = f"{'bonus ' * part.is_bonus}max {points_text(part.points)}"
            yield f"{number}{part.label}", about + f" rubric {rubric}" * (rubric > 1)
