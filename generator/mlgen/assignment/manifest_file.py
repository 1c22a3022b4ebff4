"""Reading and writing manifest.json."""

from pathlib import Path

import msgspec

from mlgen.model.manifest import FILE_NAME, FORMAT, Manifest, ManifestHeader, StoredPaper
from mlgen.support.errors import MlgenError
from mlgen.support.files import replacing
from mlgen.support.format_versions import json_format, refuse_newer_format

SPARE_COPY = f".mlgen/{FILE_NAME}"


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
        refuse_newer_format(path, json_format(content), FORMAT)
        header = msgspec.json.decode(content, type=ManifestHeader)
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
