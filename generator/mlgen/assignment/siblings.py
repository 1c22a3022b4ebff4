"""The numbers of a course's other assignments: those beside a folder, and last term's."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path, PurePath
from typing import TypeVar

import msgspec

from mlgen.assignment.history import HISTORY_FILE, read_history
from mlgen.assignment.make_ups import make_up_folders
from mlgen.assignment.manifest_file import read_manifest, shortened
from mlgen.assignment.request import plain
from mlgen.assignment.transaction import STATE
from mlgen.families.practice_share import SAMPLE_SEED
from mlgen.generation.used_numbers import UsedNumbers
from mlgen.model.manifest import FILE_NAME, FORMAT, ManifestHeader
from mlgen.model.paper import Fingerprint, PageSettings

# In a folder that holds assignments: the digests of last term's givens, by family.
LAST_TERM = f"{STATE}/last-term-1.json"
_MOST_SIBLINGS = 200

Shape = TypeVar("Shape")


class _Design(msgspec.Struct):
    course: str = PageSettings().course


class _Slot(msgspec.Struct, gc=False):
    family: str


class _Owner(msgspec.Struct, gc=False):
    id: str


class _Paper(msgspec.Struct, gc=False):
    student: _Owner
    slots: list[_Slot]
    fingerprints: list[Fingerprint]
    role: str = "student"


class _Numbers(msgspec.Struct):
    """The little that is read of a manifest."""

    version: int = msgspec.field(name="format")
    name: str
    seed: str
    design: _Design
    papers: list[_Paper]
    superseded: list[_Paper] = []
    occasion: dict[str, str] = {}

    def drawn(self) -> Iterator[tuple[str, str, _Paper]]:
        """Each exercise that has numbers: its family, its givens and its paper."""
        for paper in (*self.papers, *self.superseded):
            for slot, (givens, answers) in zip(paper.slots, paper.fingerprints, strict=False):
                if answers:
                    yield slot.family, givens, paper


class Siblings:
    """They are read only if something is to be drawn, and nothing in them stops a build."""

    def __init__(self, folder: Path, header: ManifestHeader, is_first_build: bool) -> None:
        own = folder.resolve()
        self._home = own.parent if header.make_up_of else own
        self._header, self._is_first_build = header, is_first_build
        self.notices: list[str] = []
        # What tells apart each assignment that was kept clear of.
        self.counted: list[str] = []

    def used(self, families: Collection[str]) -> dict[str, UsedNumbers]:
        if self._header.stream == (SAMPLE_SEED, "exam"):
            return {}
        by_name = {_name(family): UsedNumbers() for family in families}
        for key, place, numbers in self._counted():
            self.counted.append(key)
            for family, givens, paper in numbers.drawn():
                if used := by_name.get(_name(family)):
                    used.add(givens, place, paper.role, paper.student.id)
        path = self._home.parent / LAST_TERM
        last_term = (self._read(path, dict[str, list[str]]) if path.exists() else None) or {}
        for name, used in by_name.items():
            for givens in last_term.get(name, ()):
                used.add(givens, "last term")
        return {family: by_name[_name(family)] for family in families}

    def _counted(self) -> list[tuple[str, str, _Numbers]]:
        """A copy of an assignment keeps clear of just those that it did, to get its numbers."""
        own, others, copies = _key(self._header), [], []
        course = plain(self._header.design.course)
        for folder in self._folders():
            if not (numbers := self._read(folder / FILE_NAME, _Numbers)):
                continue
            if _key(numbers) == own:
                copies += [folder] * (folder / HISTORY_FILE).exists()
            elif plain(numbers.design.course) == course:
                place = folder.relative_to(self._home.parent).as_posix()
                others.append((_key(numbers), place, numbers))
        if copies and self._is_first_build:
            beside = read_history(copies[0]).beside
            return [each for each in others if each[0] in beside]
        return others

    def _folders(self) -> Iterator[Path]:
        found = sorted(path.parent for path in self._home.parent.glob(f"*/{FILE_NAME}"))
        found = [each for each in found if each != self._home]
        if len(found) > _MOST_SIBLINGS:
            self.notices.append(
                f"{self._home.parent} holds over {_MOST_SIBLINGS} assignments, and the numbers of "
                "the rest are not kept out. Give each course a folder of its own."
            )
        for folder in found[:_MOST_SIBLINGS]:
            yield from (folder, *make_up_folders(folder))

    def _read(self, path: Path, shape: type[Shape]) -> Shape | None:
        content = b""
        with suppress(OSError, ValueError):
            found = msgspec.json.decode(content := shortened(path, _heading_of), type=shape)
            if not isinstance(found, _Numbers) or found.version <= FORMAT:
                return found
        # Other programs have a manifest.json too.
        if b'"mlgen"' in content[:100] or STATE in path.parts or (path.parent / STATE).exists():
            self.notices.append(
                f"{path} is damaged or from a newer mlgen, so its numbers are not kept out."
            )
        return None


def _heading_of(paper: bytes) -> bytes:
    return msgspec.json.encode(msgspec.json.decode(paper, type=_Paper))


def numbers_by_family(folders: Iterable[Path]) -> dict[str, list[str]]:
    """What `LAST_TERM` holds of these assignments and their make-ups."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for folder in (each for home in folders for each in (home, *make_up_folders(home))):
        for header in read_manifest(folder).paper_headers():
            for slot, (givens, answers) in header.contents():
                found[_name(slot.family)].update([givens] * bool(answers))
    return {family: sorted(givens) for family, givens in sorted(found.items()) if givens}


def _name(family: str) -> str:
    """Two exam files may reach one question file by different paths."""
    return PurePath(family).name


def _key(each: ManifestHeader | _Numbers) -> str:
    return sha256(msgspec.json.encode([each.seed, each.name, each.occasion])).hexdigest()[:16]
