"""An assignment's folder. Files are made aside, and moved in only when all have been made."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from hashlib import file_digest
from itertools import count
from pathlib import Path

import filelock
import msgspec

from mlgen.errors import MlgenError
from mlgen.files import PARTIAL, write_atomically

_STATE = ".mlgen"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out. The system frees the lock if this process dies."""
    (folder / _STATE).mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / _STATE / "lock")
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise MlgenError(
            f"Another mlgen is working in {folder}. Wait for it, then run this again."
        ) from None
    try:
        yield
    finally:
        lock.release()


class _Built(msgspec.Struct, array_like=True):
    recipe: str
    digest: str
    # The file that this one replaces, which is still in place if a run stops halfway.
    earlier_digest: str = ""


class Folder:
    """A file is known by its recipe: a digest of all that it is made from."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._staging = path / _STATE / "staging"
        self._record = path / _STATE / "built.json"
        try:
            self._built = msgspec.json.decode(self._record.read_bytes(), type=dict[str, _Built])
        except (FileNotFoundError, msgspec.DecodeError):
            self._built = {}  # everything is simply made again

    @property
    def is_unfinished(self) -> bool:
        return self._staging.is_dir()

    def remembered_seed(self, fresh: str) -> str:
        """The seed that an interrupted first run drew, so that its work can be used."""
        note = self._staging / "seed"
        if not note.exists():
            write_atomically(note, fresh.encode())
        return note.read_text()

    def staged(self, recipe: str) -> Path:
        return self._staging / recipe

    def find(self, name: str, recipe: str) -> Path | None:
        """Where the file already is, finished, if it is anywhere."""
        built = self._built.get(name)
        if built and built.recipe == recipe and built.digest == self._digest_of(name):
            return self.path / name
        return self.staged(recipe) if self.staged(recipe).exists() else None

    def is_foreign(self, name: str) -> bool:
        """Whether the file holds something that mlgen did not put there."""
        return (self.path / name).exists() and not self._own_digest(name)

    def set_aside(self, name: str) -> Path:
        """Keep a copy of a file that is about to be replaced."""
        copy = self._attic / name
        write_atomically(copy, (self.path / name).read_bytes())
        return copy

    def install(self, recipes: Mapping[str, str], *, tidy: bool = False) -> list[str]:
        """Move staged files in, and return notices. `tidy` removes mlgen's other files."""
        arrivals = {name: self.staged(recipe) for name, recipe in recipes.items()}
        arrivals = {name: staged for name, staged in arrivals.items() if staged.exists()}
        notices = [
            f"{name} had been edited. Your copy is now {self.set_aside(name)}."
            for name, staged in arrivals.items()
            if self._holds_edits(name) and self._digest_of(name) != _digest(staged)
        ]
        for name, staged in arrivals.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            self._built[name] = _Built(recipes[name], _digest(staged), self._own_digest(name))
        self._save_record()
        # Removed first, since on some systems a new name may differ from an old only in case.
        for name in self._built.keys() - recipes.keys() if tidy else ():
            if self._own_digest(name):
                (self.path / name).unlink()
            del self._built[name]
        for name, staged in arrivals.items():
            staged.replace(self.path / name)
        self._save_record()
        if tidy or not any(self._staging.glob("*")):
            shutil.rmtree(self._staging, ignore_errors=True)
        for leftover in self.path.glob(PARTIAL):
            leftover.unlink()
        return notices

    @cached_property
    def _attic(self) -> Path:
        homes = (self.path / "replaced" / str(number) for number in count(1))
        return next(home for home in homes if not home.exists())

    def _save_record(self) -> None:
        write_atomically(self._record, msgspec.json.encode(self._built, order="sorted"))

    def _holds_edits(self, name: str) -> bool:
        """With no record to go by, as in a copied folder, only a table is taken to be edited."""
        return self.is_foreign(name) and (name in self._built or name.endswith(".csv"))

    def _own_digest(self, name: str) -> str:
        """The file's digest if it is as mlgen wrote it, or else nothing."""
        built, digest = self._built.get(name), self._digest_of(name)
        return digest if built and digest in (built.digest, built.earlier_digest) else ""

    def _digest_of(self, name: str) -> str:
        path = self.path / name
        is_inside = path.resolve().is_relative_to(self.path.resolve())
        return _digest(path) if is_inside and path.is_file() else ""


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
