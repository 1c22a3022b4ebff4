"""Setting an assignment again: as a make-up, or in a new term. docs/new-terms.md describes both."""

from collections.abc import Sequence
from pathlib import Path

from mlgen.families.bank import open_bank
from mlgen.model.build_result import BuildResult
from mlgen.planning.plan import names
from mlgen.support.files import Place, Places, as_paths
from mlgen.support.workers import Progress


def make_make_up(
    folder: Place,
    *,
    students: Sequence[str] | str = (),
    drop: Sequence[str] | str = (),
    sitting: int = 1,
    date: str | None = None,
    due: str | None = None,
    versions: int | None = None,
    spares: int | None = None,
    update: bool = False,
    allow_repeats: bool = False,
    bank: Places = (),
    jobs: int = 1,
    progress: Progress | None = None,
) -> BuildResult:
    """Do what `mlgen makeup` does."""
    from mlgen.assignment.repeating import Repeater
    from mlgen.course.make_up import MakeUpOptions, build_make_up
    from mlgen.marking.all_sittings import Remarker
    from mlgen.marking.stored_decisions import before_papers_change

    options = MakeUpOptions(
        folder=Path(folder),
        students=names(students),
        drop=names(drop),
        sitting=sitting,
        update=update,
        settings={"date": date, "due": due, "versions": versions, "spares": spares},
    )
    repeater = Repeater(before_papers_change, allow_repeats, jobs, progress)
    result = build_make_up(options, open_bank(as_paths(bank)), repeater)
    result.notices += Remarker(as_paths(bank), jobs, progress).original(options.folder)
    return result
