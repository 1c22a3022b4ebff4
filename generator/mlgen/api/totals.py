"""Adding up a term. docs/course.md describes it."""

from pathlib import Path

from mlgen.model.totals import TermTotals
from mlgen.support.files import Place, Places, as_paths
from mlgen.support.locations import TEMPLATES
from mlgen.support.outputs import Output


def add_up_totals(
    paths: Places,
    *,
    roster: Place | None = None,
    out: Place | None = None,
    gradebook: Place | None = None,
    column: str | None = None,
    column_max: float | None = None,
) -> TermTotals:
    """Do what `mlgen totals` does. `paths` is a course file, or assignments' folders."""
    from mlgen.course.totalling import TotalsOptions, total_term
    from mlgen.marking.uploads.filling import asked_gradebook

    options = TotalsOptions(
        paths=as_paths(paths),
        roster=None if roster is None else Path(roster),
        out=None if out is None else Path(out),
        download=asked_gradebook(gradebook, column, column_max),
    )
    return total_term(options)


def start_course_file(file: Path) -> None:
    Output(file).write((TEMPLATES / "starter/course.toml").read_bytes())
