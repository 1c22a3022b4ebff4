"""manifest.json: the lasting record of every paper that an assignment issued."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import msgspec

from mlgen.errors import MlgenError
from mlgen.files import replacing
from mlgen.papers import Cover, Design, Paper, Policy, Slot, Student
from mlgen.records import Json

FORMAT = 1
FILE_NAME = "manifest.json"
SPARE_COPY = f".mlgen/{FILE_NAME}"

Shape = TypeVar("Shape")


class StoredPaper:
    """A paper kept as JSON until it is wanted, so that thousands fit in memory."""

    def __init__(self, content: msgspec.Raw | bytes) -> None:
        # Raw is a view of a file that is in memory already; only new papers gain by packing.
        self._held = zlib.compress(content, 1) if isinstance(content, bytes) else content
        self.cover = self.read_as(Cover)

    @property
    def content(self) -> msgspec.Raw | bytes:
        return zlib.decompress(self._held) if isinstance(self._held, bytes) else self._held

    @classmethod
    def of(cls, paper: object) -> "StoredPaper":
        return cls(msgspec.json.encode(paper))

    def read(self) -> Paper:
        return self.read_as(Paper)

    def read_as(self, shape: type[Shape]) -> Shape:
        """Decode only the fields that `shape` names."""
        try:
            return msgspec.json.decode(self.content, type=shape)
        except msgspec.ValidationError as error:
            raise MlgenError(
                f"A paper in {FILE_NAME} is damaged ({error}). Restore the file from a backup."
            ) from None


class Header(msgspec.Struct, frozen=True):
    format: int
    mlgen: str
    name: str
    seed: str
    design: Design
    # What was asked for. While it stays the same, so do the slots, however the bank grows.
    request: Json
    slots: list[Slot]
    # Folders of earlier assignments, whose numbers later additions must avoid too.
    avoid: list[str] = []
    # Who is to sit an exam. Homework has a paper for each student instead.
    roster: list[Student] = []
    # What the exam file's [marking] table says.
    marking: Policy = Policy()
    # Digests of the givens in each folder of `avoid`, by family, in case the folder goes.
    avoided: dict[str, dict[str, list[str]]] = {}
    # The course, title and dates at the first build, so that a seed used again for another
    # course or year gives other numbers.
    occasion: dict[str, str] = {}

    @property
    def stream(self) -> tuple[str, str]:
        """What the numbers are drawn from."""
        return self.seed, "\n".join([self.name, *self.occasion.values()])


@dataclass
class Manifest:
    header: Header
    papers: list[StoredPaper]
    # Earlier states of papers whose exercises or keys have since been changed.
    superseded: list[StoredPaper] = field(default_factory=list)

    def current(self) -> Iterator[StoredPaper]:
        return (paper for paper in self.papers if not paper.cover.dropped)

    def every_cover(self) -> list[Cover]:
        """Of every paper that was ever issued."""
        return [paper.cover for paper in (*self.papers, *self.superseded)]


class _Version(msgspec.Struct):
    format: int


class _Papers(msgspec.Struct):
    papers: list[msgspec.Raw]
    superseded: list[msgspec.Raw] = []


def read_manifest(folder: Path) -> Manifest:
    path = folder if folder.name == FILE_NAME else folder / FILE_NAME
    spare = path.parent / SPARE_COPY
    restore = f"To restore it, copy {spare} to {path.parent}." if spare.is_file() else ""
    if not path.is_file():
        advice = restore or "Name a folder that `mlgen exam` or `mlgen homework` wrote."
        raise MlgenError(f"There is no {path}. {advice}")
    content = path.read_bytes()
    try:
        if (version := msgspec.json.decode(content, type=_Version).format) > FORMAT:
            raise MlgenError(f"{path} has format {version}, from a newer mlgen. Upgrade mlgen.")
        header = msgspec.json.decode(content, type=Header)
        lists = msgspec.json.decode(content, type=_Papers)
    except msgspec.DecodeError as error:
        advice = restore or "Restore it from a backup, or use another folder."
        raise MlgenError(f"{path} is damaged or not mlgen's ({error}). {advice}") from None
    return Manifest(
        header, [*map(StoredPaper, lists.papers)], [*map(StoredPaper, lists.superseded)]
    )


def write_manifest(manifest: Manifest, path: Path) -> None:
    """One paper on each line, written as it goes."""
    with replacing(path) as partial, partial.open("wb") as file:
        file.write(msgspec.json.encode(manifest.header)[:-1])
        for name, papers in (("papers", manifest.papers), ("superseded", manifest.superseded)):
            file.write(f',\n"{name}":['.encode())
            for index, paper in enumerate(papers):
                file.write(b",\n" if index else b"\n")
                file.write(paper.content)
            file.write(b"\n]")
        file.write(b"}\n")
