"""What a new term's folder keeps of how it was begun, so that a later run goes on with it."""

import os
import secrets
from pathlib import Path

import msgspec

from mlgen.assignment.transaction import STATE
from mlgen.course.new_term.sources import OldTerm, full_path
from mlgen.support.errors import MlgenError
from mlgen.support.files import write_atomically

FILE_NAME = f"{STATE}/new-term-1.json"
_ELSEWHERE = "Choose another --out."


class Begun(msgspec.Struct):
    """Names are paths from the new term's folder, and also from `root`."""

    # The old term's folder, from the new one.
    root: str
    days: int | None
    course: str | None
    # By each assignment's name: the identity of last term's, and the new seed.
    assignments: dict[str, tuple[str, str]] = {}
    files: list[str] = []


class NewFolder:
    """It lays things out as the old term did, so that every path between them still holds."""

    def __init__(self, out: Path, old: OldTerm, days: int | None, course: str | None) -> None:
        self.path, self._old = out, old
        try:
            self.begun = msgspec.json.decode((out / FILE_NAME).read_bytes(), type=Begun)
        except FileNotFoundError:
            self.begun = Begun(_root(old.places, out.resolve()), days, course)
        except msgspec.DecodeError:
            raise MlgenError(f"{out / FILE_NAME} is damaged. {_ELSEWHERE}") from None
        self.root = full_path(out.resolve() / self.begun.root)
        if not all(each.is_relative_to(self.root) for each in old.places):
            raise MlgenError(f"{out} is a copy of what is in {self.root}. {_ELSEWHERE}")
        if days not in (None, self.begun.days) or course not in (None, self.begun.course):
            raise MlgenError(
                f"{out} was begun with another --shift, --start or --course. {_ELSEWHERE} To "
                "change one assignment's headings, run its own command with --update."
            )

    def name_of(self, old: Path) -> str:
        return old.relative_to(self.root).as_posix()

    def place_of(self, old: Path) -> Path:
        return self.path / self.name_of(old)

    def claim(self) -> None:
        """Note all that is to be written, or refuse if something else is there."""
        begun = self.begun
        for each in self._old.assignments:
            name, identity = self.name_of(each.folder), each.header.identity
            if name not in begun.assignments:
                self._refuse_taken(name)
                begun.assignments[name] = identity, secrets.token_hex(16)
            elif begun.assignments[name][0] != identity:
                raise MlgenError(f"{self.path / name} is a copy of other papers. {_ELSEWHERE}")
        for name in (
            each for each in map(self.name_of, self._old.files) if each not in begun.files
        ):
            self._refuse_taken(name)
            begun.files.append(name)
        write_atomically(self.path / FILE_NAME, msgspec.json.encode(begun))

    def _refuse_taken(self, name: str) -> None:
        if os.path.lexists(self.path / name):
            raise MlgenError(f"{self.path / name} exists, and is never written over. {_ELSEWHERE}")


def _root(places: list[Path], out: Path) -> str:
    try:
        root = os.path.commonpath(places)
    except ValueError:
        raise MlgenError("Last term's files are on several drives. Copy them apart.") from None
    return os.path.relpath(root, out) if Path(root).drive == out.drive else root
