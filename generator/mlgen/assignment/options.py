"""The keyword arguments of `make_exam` and `make_homework`: a plan's keys, and how to build it."""

from collections.abc import Sequence

from mlgen.planning.plan import PlanOptions
from mlgen.support.files import Place, Places
from mlgen.support.workers import Progress


class _WithFile(PlanOptions, frozen=True):
    """The exam file is the one argument that needs no keyword."""

    file: Place | None = None


class BuildOptions(_WithFile, frozen=True, kw_only=True):
    roster: Place | None = None
    id_column: str | None = None
    name_column: str | None = None
    out: Place | None = None
    update: bool = False
    redraw: int | Sequence[int] = ()
    avoid: Places = ()
    bank: Places = ()
    force: bool = False
    allow_repeats: bool = False
    jobs: int = 1
    progress: Progress | None = None


class HomeworkOptions(BuildOptions, frozen=True, kw_only=True):
    students: int | None = None
