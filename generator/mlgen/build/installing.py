"""The last step of a build: its files and its manifest go into the folder together."""

import os

import msgspec

from mlgen.build.folder import Folder
from mlgen.build.history import FILE_NAME as HISTORY
from mlgen.build.history import History
from mlgen.build.publishing import Publication
from mlgen.build.transaction import digest_of
from mlgen.manifest import FILE_NAME, SPARE_COPY, Manifest, write_manifest

# What marking keeps in the folder, all of it about the papers that the manifest has.
_MARKING = ("marks", "overrides.csv", "marking.json")


def install_assignment(
    folder: Folder,
    earlier: Manifest | None,
    manifest: Manifest,
    publication: Publication,
    history: History,
    *,
    tidy: bool | str,
) -> list[str]:
    """`earlier` is None for a first build or a fresh start. Returns notices."""
    retire, path = publication.retire.copy(), folder.path / FILE_NAME
    rewrite = {HISTORY: folder.stage(HISTORY, msgspec.json.encode(history))}
    if earlier is None and (path.exists() or (folder.path / SPARE_COPY).exists()):
        retire += [FILE_NAME, *_MARKING]
        if digest_of(folder.path / SPARE_COPY) != digest_of(path):
            retire.append(SPARE_COPY)
    if manifest is not earlier:
        write_manifest(manifest, folder.staged(FILE_NAME))
        rewrite |= {FILE_NAME: FILE_NAME, SPARE_COPY: FILE_NAME}
    notices = folder.install(publication.recipes, tidy=tidy, retire=retire, rewrite=rewrite)
    if path.stat().st_mtime < history.started:  # or an unchanged manifest would still look old
        os.utime(path, (history.started, history.started))
    return notices
