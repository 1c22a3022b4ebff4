"""Importing whole files: each question is written, or named with the reason why not."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path

from anyascii import anyascii

from mlgen.importing.exports import questions_in
from mlgen.importing.reading_back import checked_file
from mlgen.importing.source import Found, NotCarriedError, SourceQuestion
from mlgen.importing.writing import QuestionFile
from mlgen.support.errors import MlgenError
from mlgen.support.files import write_atomically
from mlgen.support.workers import Progress

_MOST_QUESTIONS, _DEEPEST, _LONGEST_NAME = 5000, 5, 40
_RESERVED = re.compile(r"readme|con|prn|aux|nul|(?:com|lpt)\d")


@dataclass
class ImportedQuestion:
    """`source` names the export, the question's place in it, and the question."""

    source: str
    path: Path | None = None
    # Why it has no path.
    reason: str = ""
    lost: list[str] = field(default_factory=list)
    # Its file was there already, with the same text.
    is_old: bool = False
    # It lacks a picture, so its name starts with _ and no folder offers it.
    is_set_aside: bool = False
    # A file from before that has its name, but another text.
    beside: Path | None = None


def import_files(
    paths: Sequence[Path], out: Path, progress: Progress | None
) -> list[ImportedQuestion]:
    """Nothing is written until every file has been read."""
    found = [each for path in dict.fromkeys(paths) for each in _numbered(path)]
    results, ready = [], []
    for label, (question, read) in progress(found, "Questions", len(found)) if progress else found:
        results.append(result := ImportedQuestion(label))
        try:
            read()
            file = checked_file(question)
        except NotCarriedError as reason:
            result.reason = _printable(str(reason))
        else:
            result.lost = [*map(_printable, question.lost)]
            ready.append((question, file, result))
    folder = _Folder(out)
    for each in ready:
        folder.add(*each)
    return results


def _numbered(path: Path) -> list[tuple[str, Found]]:
    found = list(islice(questions_in(path), _MOST_QUESTIONS + 1))
    if not found:
        raise MlgenError(
            f"{path} has no questions in Moodle XML, GIFT or QTI 1.2. Export them in one of those."
        )
    if len(found) > _MOST_QUESTIONS:
        raise MlgenError(f"{path} has over {_MOST_QUESTIONS:,} questions. Export fewer at a time.")
    return [
        (_printable(f"{path.name}, question {number} ({each[0].name[:60] or 'no name'})"), each)
        for number, each in enumerate(found, 1)
    ]


class _Folder:
    """Names are made of letters, digits and hyphens, so that none can lead out of it."""

    def __init__(self, out: Path) -> None:
        self._folders: dict[tuple[str, ...], Path] = {(): out}
        self._used: set[Path] = set()

    def add(self, question: SourceQuestion, file: QuestionFile, result: ImportedQuestion) -> None:
        category = question.category
        folder = self._folder(
            (*category[: _DEEPEST - 1], " ".join(category[_DEEPEST - 1 :]))
            if category[_DEEPEST:]
            else category
        )
        result.is_set_aside, content = not file.is_whole, file.text.encode()
        for name, picture in file.pictures.items():
            if not os.path.lexists(folder / name):
                write_atomically(folder / name, picture)
        for name in _names(question.name, "question"):
            path = folder / f"{'_' * result.is_set_aside}{name}.md"
            if path in self._used:
                continue
            result.is_old = path.is_file() and path.read_bytes() == content
            if result.is_old or not os.path.lexists(path):
                break
            result.beside = result.beside or path
        if not result.is_old:
            write_atomically(path, content)
        self._used.add(path)
        result.path = path

    def _folder(self, category: tuple[str, ...]) -> Path:
        if category not in self._folders:
            above, taken = self._folder(category[:-1]), {*self._folders.values()}
            paths = (above / name for name in _names(category[-1], "questions"))
            self._folders[category] = next(each for each in paths if each not in taken)
        return self._folders[category]


def _names(words: str, otherwise: str) -> Iterable[str]:
    name = "-".join(re.findall("[a-z0-9]+", anyascii(words).lower()))[:_LONGEST_NAME].strip("-")
    name = name or otherwise
    return (f"{name}-{n}" if n > 1 or _RESERVED.fullmatch(name) else name for n in count(1))


def _printable(text: str) -> str:
    """A name could otherwise send commands to the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)
