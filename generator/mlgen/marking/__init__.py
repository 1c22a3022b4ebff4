"""Marking a class from a table of responses. docs/marking.md describes it."""

from pathlib import Path

from mlgen.files import Place, Places, as_paths
from mlgen.marking.marks import ClassMarks
from mlgen.workers import Progress

__all__ = ["grade"]


def grade(
    folder: Place,
    responses: Place,
    *,
    slip_credit: float = 0,
    feedback: bool = True,
    report: bool = True,
    bank: Places = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> ClassMarks:
    """Do what `mlgen grade` does: mark the responses, and write the results to `folder/marks`."""
    from mlgen.marking.grading import Order, grade_class  # a build needs none of its imports

    order = Order(
        Path(folder), Path(responses), slip_credit, feedback, report, jobs, as_paths(bank)
    )
    return grade_class(order, progress)
