"""Changing several files of a folder together: all of them, or none.

The steps are listed in a journal before the first is taken. While the journal exists they can be
undone, by this run or, if it is killed, by the next. Deleting the journal makes them final.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import file_digest
from itertools import count
from pathlib import Path

import msgspec

from mlgen.support.errors import MlgenError
from mlgen.support.files import write_atomically

STATE = ".mlgen"
_WORK = f"{STATE}/transaction"
_JOURNAL = f"{_WORK}/journal-1.json"


class _Move(msgspec.Struct, tag="move"):
    name: str
    to: str


class _Put(msgspec.Struct, tag="put"):
    """`new` takes the name in one step. `old` is a copy of the file that had it, if any did."""

    name: str
    digest: str
    new: str
    old: str | None


class Transaction:
    """Names are relative to the folder. Nothing that a user sees changes before `commit`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._steps: list[_Move | _Put] = []
        (folder / _WORK).mkdir(parents=True, exist_ok=True)

    def move(self, name: str, to: str) -> None:
        self._steps.append(_Move(name, to))

    def remove(self, name: str) -> None:
        self.move(name, self._work_name("old"))

    def put(self, name: str, source: Path, *, replaces: bool, digest: str = "") -> None:
        """Give the source's `digest` if it is known."""
        new, old = self._work_name("new"), self._work_name("old") if replaces else None
        with _reported_as(self._folder / name):
            shutil.copyfile(source, self._folder / new)
            if name.endswith(".json"):  # unlike a PDF, a record cannot be made again
                _flush(self._folder / new)
            if old:
                shutil.copyfile(self._folder / name, self._folder / old)
        self._steps.append(_Put(name, digest or digest_of(source), new, old))

    def commit(self) -> None:
        folder = self._folder
        try:
            write_atomically(folder / _JOURNAL, msgspec.json.encode(self._steps))
            _flush(folder / _JOURNAL)
            for step in self._steps:
                ends = (step.name, step.to) if isinstance(step, _Move) else (step.new, step.name)
                with _reported_as(folder / step.name):
                    _move(folder, *ends)
            (folder / _JOURNAL).unlink()
        except BaseException:
            with suppress(OSError):  # the journal stays, so the next run undoes the rest
                undo_unfinished(folder)
            raise
        shutil.rmtree(folder / _WORK, ignore_errors=True)
        for step in self._steps:
            if isinstance(step, _Move):
                _remove_empty_parents(folder, step.name)

    def _work_name(self, kind: str) -> str:
        return f"{_WORK}/{kind}-{len(self._steps)}"


def undo_unfinished(folder: Path) -> list[str]:
    """Put back what a run that stopped had changed, and return notices."""
    notices: list[str] = []
    if (folder / _JOURNAL).exists():
        try:
            steps = msgspec.json.decode((folder / _JOURNAL).read_bytes(), type=list[_Move | _Put])
        except msgspec.DecodeError:
            raise MlgenError(
                f"{folder / _JOURNAL} is damaged, so a run that stopped cannot be undone. "
                "Restore the folder from a backup."
            ) from None
        for step in reversed(steps):
            with _reported_as(folder / step.name):
                notices += _undo(folder, step)
            _remove_empty_parents(folder, step.to if isinstance(step, _Move) else step.name)
        (folder / _JOURNAL).unlink()
    shutil.rmtree(folder / _WORK, ignore_errors=True)
    return notices


def _undo(folder: Path, step: _Move | _Put) -> Iterator[str]:
    """Does nothing if the step was never taken, or has been undone."""
    path = folder / step.name
    if isinstance(step, _Move):
        earlier: str | None = step.to
    elif (folder / step.new).exists():
        return
    else:
        earlier = step.old
    if earlier and not os.path.lexists(folder / earlier):
        return
    if path.exists() and (isinstance(step, _Move) or digest_of(path) != step.digest):
        kept = f"{unused_replaced_folder(folder)}/{step.name}"
        _move(folder, step.name, kept)
        yield f"{step.name} was saved after a run had stopped. Your copy is now {folder / kept}."
    if earlier:
        _move(folder, earlier, step.name)
    elif isinstance(step, _Put):
        path.unlink(missing_ok=True)
        (folder / step.new).touch()


def unused_replaced_folder(folder: Path) -> str:
    names = (f"replaced/{number}" for number in count(1))
    return next(name for name in names if not (folder / name).exists())


def digest_of(path: Path) -> str:
    """Empty if there is no such file."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _move(folder: Path, name: str, to: str) -> None:
    (folder / to).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).replace(folder / to)


def _remove_empty_parents(folder: Path, name: str) -> None:
    for parent in Path(name).parents[:-1]:
        with suppress(OSError):
            (folder / parent).rmdir()


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def _reported_as(path: Path) -> Iterator[None]:
    """Name the user's file in an error, not the working copy."""
    try:
        yield
    except OSError as error:
        error.filename = str(path)
        if isinstance(error, PermissionError):
            error.strerror = "it is open in another program, or may not be changed"
        raise
