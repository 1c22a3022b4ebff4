"""Editable copies of an assignment's papers and keys."""

from pathlib import Path
from typing import TYPE_CHECKING

from mlgen.support.errors import MlgenError
from mlgen.support.files import Place
from mlgen.support.workers import Progress

if TYPE_CHECKING:
    from mlgen.export.copies.exporting import WrittenCopies
    from mlgen.export.copies.pandoc import Program


def export_copies(
    program: "Program",
    folder: Place,
    *,
    out: Place,
    student: str | None = None,
    reference: Place | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> "WrittenCopies":
    """Do what `mlgen export word` or `mlgen export latex` does."""
    from mlgen.export.copies.exporting import write_copies

    if reference and program != "word":
        raise MlgenError("A reference document is for Word. For LaTeX, edit mlgen.sty.")
    styles = Path(reference) if reference else None
    return write_copies(program, Path(folder), Path(out), student, styles, jobs, progress)
