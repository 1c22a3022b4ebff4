"""The last step of a build: its files and its manifest go into the folder together."""

from collections.abc import Mapping

from mlgen.build.folder import Folder
from mlgen.manifest import FILE_NAME, Manifest, write_manifest

# What marking keeps in the folder, all of it about the papers that the manifest has.
_MARKING = ("marks", "overrides.csv", "marking.json")


def install_assignment(
    folder: Folder,
    earlier: Manifest | None,
    manifest: Manifest,
    recipes: Mapping[str, str],
    *,
    tidy: bool,
    retire: list[str],
) -> list[str]:
    """`earlier` is None for a first build or a fresh start. Returns notices."""
    rewrite: dict[str, str] = {}
    if earlier is None and (folder.path / FILE_NAME).exists():
        retire = [FILE_NAME, *_MARKING, *retire]
    if manifest is not earlier:
        write_manifest(manifest, folder.staged(FILE_NAME))
        rewrite[FILE_NAME] = FILE_NAME
    return folder.install(recipes, tidy=tidy, retire=retire, rewrite=rewrite)
