"""The last step of a build: its files and its manifest go into the folder together."""

import os
from collections.abc import Callable

import msgspec

from mlgen.assignment.folder import Folder
from mlgen.assignment.history import FILE_NAME as HISTORY
from mlgen.assignment.history import History
from mlgen.assignment.manifest_file import SPARE_COPY, write_manifest
from mlgen.assignment.publishing import Publication
from mlgen.assignment.transaction import digest_of
from mlgen.model.manifest import FILE_NAME, Manifest

# What marking keeps in the folder, all of it about the papers that the manifest has.
_MARKING = ("marks", "overrides.csv", "overrides.xlsx", "marking.json")
# Given the papers as they were, it stages files to write back and names paths to retire.
BeforeChange = Callable[[Folder, Manifest], tuple[dict[str, str], list[str]]]


def install_assignment(
    folder: Folder,
    earlier: Manifest | None,
    manifest: Manifest,
    publication: Publication,
    history: History,
    *,
    tidy: bool | str,
    before_change: BeforeChange,
) -> list[str]:
    """`earlier` is None for a first build or a fresh start. Returns notices."""
    retire, path = publication.retire.copy(), folder.path / FILE_NAME
    rewrite = {HISTORY: folder.stage(HISTORY, msgspec.json.encode(history))}
    if earlier is None and (path.exists() or (folder.path / SPARE_COPY).exists()):
        retire += [FILE_NAME, *_MARKING]
        if digest_of(folder.path / SPARE_COPY) != digest_of(path):
            retire.append(SPARE_COPY)
    outdated: list[str] = []
    if earlier and _changes_marks(earlier, manifest):
        staged, outdated = before_change(folder, earlier)
        rewrite |= staged
        retire += outdated
    if manifest is not earlier:
        write_manifest(manifest, folder.staged(FILE_NAME))
        rewrite |= {FILE_NAME: FILE_NAME, SPARE_COPY: FILE_NAME}
    notices = folder.install(publication.recipes, tidy=tidy, retire=retire, rewrite=rewrite)
    if path.stat().st_mtime < history.started:  # or an unchanged manifest would still look old
        os.utime(path, (history.started, history.started))
    if outdated:
        notices.append(f"Those marks are out of date. Run: mlgen grade {folder.path}")
    return notices


def _changes_marks(earlier: Manifest, manifest: Manifest) -> bool:
    """Whether a question, its points or its key has changed."""
    before, after = (
        [(slot.draw, slot.adjustments) for slot in each.header.slots]
        for each in (earlier, manifest)
    )
    is_recomputed = manifest.header is earlier.header and manifest.papers != earlier.papers
    return before != after or is_recomputed
