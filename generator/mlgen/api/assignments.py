"""The public functions that make assignments. `mlgen` exports them; docs/api.md describes them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mlgen.assignment.building import BuildResult, build, reprint
from mlgen.assignment.request import BuildRequest
from mlgen.marking.intake import before_papers_change
from mlgen.model.paper import Kind, Student
from mlgen.planning.exam_file import read_plan
from mlgen.support.errors import MlgenError
from mlgen.support.files import Place, Places, as_paths
from mlgen.support.workers import Progress


def make_exam(
    file: Place | None = None,
    *,
    roster: Place | None = None,
    id_column: str | None = None,
    name_column: str | None = None,
    **options: Any,
) -> BuildResult:
    """Do what `mlgen exam` does. Options are its flags, with underscores."""
    if roster is not None:
        return _make_for_roster("exam", file, roster, id_column, name_column, options)
    if id_column or name_column:
        raise MlgenError("--id-column and --name-column describe a roster. Add --roster FILE.")
    return _make("exam", file, (), **options)


def make_homework(
    file: Place | None = None,
    *,
    roster: Place | None = None,
    students: int | None = None,
    id_column: str | None = None,
    name_column: str | None = None,
    **options: Any,
) -> BuildResult:
    """Do what `mlgen homework` does. Options are its flags, with underscores."""
    from mlgen.roster import trial_class

    if roster is not None and students is None:
        return _make_for_roster("homework", file, roster, id_column, name_column, options)
    if students is None or roster is not None:
        raise MlgenError("Give the class once: with --roster FILE, or --students N for a trial.")
    return _make("homework", file, trial_class(students, "trial"), **options)


def print_keys(
    folder: Place,
    *,
    student: str | None = None,
    recompute: bool = False,
    bank: Places = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> BuildResult:
    """Do what `mlgen key` does."""
    return reprint(
        Path(folder), student, recompute, as_paths(bank), jobs, progress, before_papers_change
    )


def _make_for_roster(
    kind: Kind,
    file: Place | None,
    roster: Place,
    id_column: str | None,
    name_column: str | None,
    options: dict[str, Any],
) -> BuildResult:
    from mlgen.roster import read_roster

    read = read_roster(Path(roster), id_column, name_column)
    result = _make(kind, file, read.students, **options)
    skipped = [f"Skipped row {row} of {roster}: {reason}" for row, reason in read.skipped]
    result.notices[:0] = [*skipped, *read.notes]
    return result


def _make(
    kind: Kind,
    file: Place | None,
    students: Sequence[Student],
    *,
    out: Place | None = None,
    update: bool = False,
    redraw: int | Sequence[int] = (),
    avoid: Places = (),
    bank: Places = (),
    force: bool = False,
    allow_repeats: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
    **options: object,
) -> BuildResult:
    source, folder = (None if each is None else Path(each) for each in (file, out))
    numbers = [redraw] if isinstance(redraw, int) else redraw
    plan = read_plan(source, options)
    request = BuildRequest(
        kind, plan, source, folder, update, numbers, as_paths(avoid), as_paths(bank)
    )
    return build(
        request,
        students,
        force=force,
        allow_repeats=allow_repeats,
        jobs=jobs,
        progress=progress,
        before_change=before_papers_change,
    )
