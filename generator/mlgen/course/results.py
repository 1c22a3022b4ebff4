"""The folder of totals, in which only files that an earlier run wrote are replaced."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

import msgspec

from mlgen.support.format_versions import json_format, refuse_newer_format
from mlgen.support.outputs import Output, OutputKind

FORMAT = 1
RECORD = ".mlgen-totals.json"


class _Written(msgspec.Struct):
    format: int
    # The digests that each file may have. It has two while it is being replaced.
    files: dict[str, list[str]]


def write_results(folder: Path, files: Mapping[str, bytes]) -> None:
    """A file that was edited since is refused, before anything is written."""
    record = Output(folder / RECORD, OutputKind("a record", lambda path: bool(_read(path))))
    earlier = _read(folder / RECORD) if (folder / RECORD).exists() else {}

    def is_ours(path: Path) -> bool:
        return path.name in earlier and _digest(path.read_bytes()) in earlier[path.name]

    outputs = {name: Output(folder / name, OutputKind("totals", is_ours)) for name in files}
    now = {name: [_digest(content)] for name, content in files.items()}
    either = {name: now.get(name, []) + earlier.get(name, []) for name in earlier | now}
    record.write(msgspec.json.encode(_Written(FORMAT, either)))
    for name, output in outputs.items():
        output.write(files[name])
    # An upload that this run did not make again has totals that may be out of date.
    for path in folder.iterdir():
        if path.name not in files and path.is_file() and is_ours(path):
            path.unlink()
    record.write(msgspec.json.encode(_Written(FORMAT, now)))


def _read(path: Path) -> dict[str, list[str]]:
    try:
        written = msgspec.json.decode(content := path.read_bytes(), type=_Written)
    except msgspec.DecodeError:
        return {}
    refuse_newer_format(path, json_format(content), FORMAT)
    return written.files


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
