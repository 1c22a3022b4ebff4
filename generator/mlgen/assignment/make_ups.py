"""Finding an assignment's make-ups, which lie in its folder, and a make-up's original."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from mlgen.assignment.manifest_file import SPARE_COPY, read_manifest
from mlgen.model.manifest import FILE_NAME, Manifest, ManifestHeader
from mlgen.model.paper import Slot
from mlgen.support.errors import MlgenError, shell_word

MOST_SITTINGS = 20
_NAME = re.compile(r"make-up(?:-([2-9]|[1-9][0-9]))?")


def make_up_name(sitting: int) -> str:
    return "make-up" if sitting == 1 else f"make-up-{sitting}"


def sitting_of(name: str) -> int:
    """Of a make-up's folder, or 0 if that is not the name of one."""
    found = _NAME.fullmatch(name)
    return int(found[1] or 1) if found else 0


def make_up_command(folder: Path, name: str) -> str:
    sitting = sitting_of(name)
    return f"mlgen makeup {shell_word(folder)}" + f" --sitting {sitting}" * (sitting > 1)


def make_up_folders(folder: Path) -> list[Path]:
    """In the order of their sittings."""
    found = (each for each in folder.glob("make-up*") if sitting_of(each.name))
    made = (x for x in found if (x / FILE_NAME).exists() or (x / SPARE_COPY).exists())
    return sorted(made, key=lambda each: sitting_of(each.name))


def make_ups_in(folder: Path, header: ManifestHeader) -> dict[str, Manifest]:
    """By the name of its folder. One that cannot be read is refused, as it may hold marks."""
    make_ups = {each.name: read_manifest(each) for each in make_up_folders(folder)}
    for name, manifest in make_ups.items():
        if not _belongs(manifest.header, name, header):
            raise MlgenError(
                f"{folder / name} was made as '{manifest.header.name}', and is not this sitting "
                f"of the papers in {folder}. Move it back to where it was made, or out of {folder}."
            )
    return make_ups


def original_of(folder: Path, header: ManifestHeader) -> tuple[Path, Manifest] | None:
    """None for an assignment that is no make-up, or a make-up that is no longer in its place."""
    name = folder.resolve().name
    home = folder.parent if folder.name == name else folder.resolve().parent
    if not (header.make_up_of and (home / FILE_NAME).exists()):
        return None
    original = read_manifest(home)
    return (home, original) if _belongs(header, name, original.header) else None


def slots_like(original: ManifestHeader, make_up: ManifestHeader) -> list[Slot]:
    """The original's, but a make-up needs no new numbers just because the original drew again."""
    own = {replace(slot, redraws=0): slot for slot in make_up.slots}
    return [own.get(replace(slot, redraws=0), slot) for slot in original.slots]


def outdated_notices(
    folder: Path, header: ManifestHeader, make_ups: Mapping[str, Manifest]
) -> Iterator[str]:
    for name, manifest in make_ups.items():
        if slots_like(header, manifest.header) != manifest.header.slots:
            yield (
                f"The exercises, points or keys in {folder} have changed since its {name} was "
                f"made. To change that too, run: {make_up_command(folder, name)} --update"
            )


def _belongs(make_up: ManifestHeader, name: str, original: ManifestHeader) -> bool:
    return (make_up.make_up_of, make_up.name) == (original.identity, f"{original.name} {name}")
