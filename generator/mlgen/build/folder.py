"""An assignment's folder. Files are made aside, and moved in only when all have been made."""

import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import file_digest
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


class Folder:
    """A file is known by its recipe: a digest of all that it is made from."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._staging = path / _STATE / "staging"
        self._record = path / _STATE / "built.json"
        # For each file that mlgen wrote: its recipe, and a digest of its bytes.
        self._built: dict[str, tuple[str, str]] = {}
        try:
            self._built = msgspec.json.decode(
                self._record.read_bytes(), type=dict[str, tuple[str, str]]
            )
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
        if name in self._built and self._built[name][0] == recipe and self._is_untouched(name):
            return self.path / name
        return self.staged(recipe) if self.staged(recipe).exists() else None

    def is_foreign(self, name: str) -> bool:
        """Whether the file holds something that mlgen did not put there."""
        return (self.path / name).exists() and not self._is_untouched(name)

    def install(self, recipes: Mapping[str, str], keep: Iterable[str] | None = None) -> None:
        """Move staged files in. With `keep`, also remove mlgen's own files that it does not name."""
        for name in self._built.keys() - set(keep) if keep is not None else ():
            if self._is_untouched(name):
                (self.path / name).unlink()
            del self._built[name]
        arrivals = {
            name: self.staged(recipe)
            for name, recipe in recipes.items()
            if self.staged(recipe).exists()
        }
        for name, staged in arrivals.items():
            (self.path / name).parent.mkdir(exist_ok=True)
            self._built[name] = recipes[name], _digest(staged)
        # Recorded first: a file that is then not moved fails its digest, and is found staged.
        write_atomically(self._record, msgspec.json.encode(self._built))
        for name, staged in arrivals.items():
            staged.replace(self.path / name)
        if keep is not None or not any(self._staging.glob("*")):
            shutil.rmtree(self._staging, ignore_errors=True)
        for leftover in self.path.glob(PARTIAL):
            leftover.unlink()

    def _is_untouched(self, name: str) -> bool:
        path = self.path / name
        is_inside = path.resolve().is_relative_to(self.path.resolve())
        return (
            name in self._built
            and is_inside
            and path.is_file()
            and _digest(path) == self._built[name][1]
        )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
