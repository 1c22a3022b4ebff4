"""Reading and writing manifest.json."""

from collections.abc import Callable
from pathlib import Path

import msgspec

from mlgen.model.manifest import FILE_NAME, FORMAT, Manifest, ManifestHeader, StoredPaper, packed
from mlgen.support.errors import MlgenError
from mlgen.support.files import replacing
from mlgen.support.format_versions import json_format, refuse_newer_format

SPARE_COPY = f".mlgen/{FILE_NAME}"
_LONGER_THAN_A_PAPER = 2**20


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
    lines: dict[bytes, bytes] = {}

    def name_for(paper: bytes) -> bytes:
        lines[name := b'"paper %d"' % len(lines)] = packed(paper)
        return name

    content = shortened(path, name_for)
    try:
        refuse_newer_format(path, json_format(content), FORMAT)
        header = msgspec.json.decode(content, type=ManifestHeader)
        lists = msgspec.json.decode(content, type=_Papers)
        papers, superseded = (
            [_stored(each, lines) for each in listed] for listed in (lists.papers, lists.superseded)
        )
    except msgspec.DecodeError as error:
        advice = restore or "Restore it from a backup, or use another folder."
        raise MlgenError(f"{path} is damaged or not mlgen's ({error}). {advice}") from None
    return Manifest(header, papers, superseded)


def shortened(path: Path, shorten: Callable[[bytes], bytes]) -> bytes:
    """The file, with less in place of each paper that has a line to itself.

    A large class's whole file would take too much memory.
    """
    parts = []
    with path.open("rb", buffering=_LONGER_THAN_A_PAPER) as file:
        for line in file:
            paper = line.rstrip(b",\r\n")
            is_paper = paper.startswith(b'{"student":{') and paper.endswith(b"]}")
            parts.append(shorten(paper) + line[len(paper) :] if is_paper else line)
    return b"".join(parts)


def _stored(listed: msgspec.Raw, papers: dict[bytes, bytes]) -> StoredPaper:
    found = papers.get(bytes(listed))
    return StoredPaper(found, is_packed=True) if found else StoredPaper(listed)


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
