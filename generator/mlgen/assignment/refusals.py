"""Refusing a build, once its papers are drawn and before any is printed."""

from collections.abc import Sequence
from pathlib import Path

from mlgen.assignment.avoiding import unread
from mlgen.assignment.history import History
from mlgen.assignment.manifest_file import SPARE_COPY
from mlgen.assignment.request import BuildRequest
from mlgen.model.manifest import Manifest, ManifestHeader
from mlgen.support.errors import MlgenError


def refuse_foreign_files(folder: Path, names: Sequence[str]) -> None:
    spare = folder / SPARE_COPY
    restore = f" To go on with those papers, copy {spare} to {folder}." if spare.exists() else ""
    for name in names:
        if (folder / name).exists():
            raise MlgenError(
                f"{folder / name} exists, with no manifest beside it. "
                f"Choose another --out, or add --force to replace it.{restore}"
            )


def refuse_redraw_left_in(
    request: BuildRequest, history: History, earlier: Manifest, manifest: Manifest
) -> None:
    """The last command, called up again to add a student or mend a heading, still has its flag."""
    is_repeated = request.redraw and sorted(set(request.redraw)) == history.redrawn
    if is_repeated and _apart_from_numbers(earlier) != _apart_from_numbers(manifest):
        raise MlgenError(
            f"The last run redrew exercise {', '.join(map(str, history.redrawn))}, and this one "
            "would do so again while it changes the class or the page. Leave out --redraw. If "
            "everyone does need new numbers once more, add it to the run after that."
        )


def refuse_unread_assignments(header: ManifestHeader) -> None:
    if gone := unread(header):
        raise MlgenError(
            f"{gone[0]} is gone, and the new papers must keep out its numbers. Put it back, or "
            "say where it is now with --avoid. If it is lost, add --allow-repeats."
        )


def _apart_from_numbers(manifest: Manifest) -> tuple[object, ...]:
    students = [paper.header.student for paper in manifest.current()]
    return students, manifest.header.roster, manifest.header.design, manifest.header.marking
