"""What reading any stored format begins with."""

from pathlib import Path

import msgspec

from mlgen.support.errors import MlgenError


class _Version(msgspec.Struct):
    format: int


def read_utf8(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise MlgenError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def json_format(content: bytes) -> int:
    return msgspec.json.decode(content, type=_Version).format


def refuse_newer_format(path: Path, version: object, newest: int) -> None:
    if isinstance(version, int) and version > newest:
        raise MlgenError(f"{path} has format {version}, from a newer mlgen. Upgrade mlgen.")
