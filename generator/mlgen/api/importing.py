"""Question files made from what Moodle and Canvas export."""

from pathlib import Path
from typing import TYPE_CHECKING

from mlgen.support.files import Place, Places, as_paths

if TYPE_CHECKING:
    from mlgen.importing.importer import ImportedQuestion
    from mlgen.support.workers import Progress


def import_questions(
    files: Places, *, out: Place = "questions", progress: "Progress | None" = None
) -> "list[ImportedQuestion]":
    from mlgen.importing.importer import import_files

    return import_files(as_paths(files), Path(out), progress)
