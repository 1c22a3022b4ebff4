"""An assignment's folder. Files are made aside, then moved in all together or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import msgspec

from mlgen.assignment.recipes import recipe_of
from mlgen.assignment.transaction import (
    STATE,
    Transaction,
    digest_of,
    undo_unfinished,
    unused_replaced_folder,
)
from mlgen.support.errors import MlgenError
from mlgen.support.files import write_atomically


class _BusyError(MlgenError):
    """The folder is another run's."""


@contextmanager
def locked(folder: Path) -> Iterator[list[str]]:
    """Keep other runs out, and undo what a killed run left half done. Yields notices.

    The system frees the lock if this process dies.
    """
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / STATE / "lock")
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise _BusyError(
            f"Another mlgen is working in {folder}. Wait for it, then run this again."
        ) from None
    try:
        yield undo_unfinished(folder)
    finally:
        lock.release()


@contextmanager
def removed_if_refused(folder: Path) -> Iterator[None]:
    """Locking makes the folder, but a mistake in a first build must leave none behind."""
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        yield
    except MlgenError as error:
        is_unused = made and not any(folder.glob(f"{STATE}/staging/*"))
        if is_unused and not isinstance(error, _BusyError):
            shutil.rmtree(folder / STATE, ignore_errors=True)
            with suppress(OSError):
                for each in made:
                    each.rmdir()
        raise


class _Made(msgspec.Struct, array_like=True):
    recipe: str
    digest: str


class Folder:
    """A file is known by its recipe: a digest of all that it is made from.

    A ledger lists the files that one kind of command wrote. Use a Folder only while `locked`.
    """

    def __init__(self, path: Path, ledger: str = "built") -> None:
        self.path = path
        self._staging = path / STATE / ("staging" if ledger == "built" else f"staging-{ledger}")
        self._notes = path / STATE / f"unfinished-{ledger}"
        self._ledger = f"{STATE}/{ledger}.json"
        try:
            content = (path / self._ledger).read_bytes()
            self._made = msgspec.json.decode(content, type=dict[str, _Made])
        except (FileNotFoundError, msgspec.DecodeError):
            self._made = {}  # everything is simply made again

    def note(self, key: str) -> Path:
        """Where to keep a choice for the next run, in case this one stops before it has tidied."""
        return self._notes / key

    def staged(self, recipe: str) -> Path:
        return self._staging / recipe

    def stage(self, name: str, content: bytes) -> str:
        """Stage a file that is already in memory, and return its recipe."""
        recipe = recipe_of(content)
        if not self.find(name, recipe):
            write_atomically(self.staged(recipe), content)
        return recipe

    def find(self, name: str, recipe: str) -> Path | None:
        """Where the file already is, finished, if it is anywhere."""
        if name in self._made and self._made[name].recipe == recipe and self._is_own(name):
            return self.path / name
        return self.staged(recipe) if self.staged(recipe).exists() else None

    def is_foreign(self, name: str) -> bool:
        """Whether the file holds something that mlgen did not put there."""
        return (self.path / name).exists() and not self._is_own(name)

    def is_listed(self, name: str) -> bool:
        return name in self._made

    def disown(self, name: str) -> None:
        """Leave the file to the user from now on, so that tidying passes it by."""
        self._made.pop(name, None)

    def install(
        self,
        recipes: Mapping[str, str],
        *,
        tidy: bool | str = False,
        retire: Iterable[str] = (),
        rewrite: Mapping[str, str] = {},
    ) -> list[str]:
        """Move staged files in, all or none, and return notices.

        `tidy` removes this ledger's other files: all, or those in the subfolder that it names.
        `retire` moves files or folders to replaced/N/. Any other file that goes is kept there
        too, unless it is as mlgen wrote it.
        `rewrite` has the recipes of files that the caller has read and now writes back, such as
        the manifest. These are in no ledger, and are kept only if they are retired.
        """
        change, aside = Transaction(self.path), unused_replaced_folder(self.path)
        arriving = {**recipes, **rewrite}
        retired = [name for name in dict.fromkeys(retire) if os.path.lexists(self.path / name)]
        retired = [name for name in retired if not _is_below(name, retired)]
        # A name that differs only in case is the same file on some systems, so it goes first.
        spellings = {name.casefold() for name in arriving}
        outdated = [
            name
            for name in self._made
            if name not in arriving
            and (tidy is True or name.startswith(f"{tidy}/") or name.casefold() in spellings)
        ]
        leaving = [name for name in retired if name not in arriving]
        leaving += [
            name
            for name in outdated
            if self._holds(name) and name not in retired and not _is_below(name, retired)
        ]
        kept = retired.copy()
        for name in leaving:
            if name in retired or self.is_foreign(name):
                change.move(name, f"{aside}/{name}")
                kept.append(name)
            else:
                change.remove(name)
        vacated = {name.casefold(): self.path / name for name in leaving}
        made = {name: each for name, each in self._made.items() if name not in outdated}
        for name, recipe in arriving.items():
            path, source = self.path / name, self.find(name, recipe)
            if not source:
                raise MlgenError(f"{path} changed while mlgen was working. Run this again.")
            digest, twin = digest_of(source), vacated.get(name.casefold())
            is_taken = path.is_file() and not (
                _is_below(name, retired) or (twin and twin.samefile(path))
            )
            differs = not is_taken or (source != path and digest_of(path) != digest)
            is_edited = differs and name in recipes and self.is_foreign(name)
            if is_taken and (is_edited or name in retired):
                change.put(f"{aside}/{name}", path, replaces=False)
                kept.append(name)
            if differs:
                change.put(name, source, replaces=is_taken, digest=digest)
            if name in recipes:
                made[name] = _Made(recipe, digest)
        ledger = self.stage(self._ledger, msgspec.json.encode(made, order="sorted"))
        change.put(self._ledger, self.staged(ledger), replaces=(self.path / self._ledger).exists())
        notices = [self._notice(name, aside, name in retired) for name in dict.fromkeys(kept)]
        change.commit()
        self._made = made
        self._clear(None if tidy is True else [*arriving.values(), ledger])
        return notices

    def _notice(self, name: str, aside: str, is_retired: bool) -> str:
        place = self.path / aside / name
        if is_retired:
            return f"Moved the earlier {name} to {place}."
        cause = "had been edited" if name in self._made else "was in the way"
        return f"{name} {cause}. Your copy is now {place}."

    def _clear(self, recipes: list[str] | None) -> None:
        """Delete these staged files, or else all that unfinished runs left, the notes last."""
        if recipes is None:
            shutil.rmtree(self._staging, ignore_errors=True)
            shutil.rmtree(self._notes, ignore_errors=True)
        with suppress(OSError):
            for recipe in recipes or ():
                self.staged(recipe).unlink(missing_ok=True)
            self._staging.rmdir()

    def _is_own(self, name: str) -> bool:
        made = self._made.get(name)
        return bool(made and self._holds(name) and made.digest == digest_of(self.path / name))

    def _holds(self, name: str) -> bool:
        path = self.path / name
        return path.is_file() and path.resolve().is_relative_to(self.path.resolve())


def _is_below(name: str, folders: Iterable[str]) -> bool:
    return any(Path(folder) in Path(name).parents for folder in folders)
