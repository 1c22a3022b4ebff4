"""deliveries.jsonl: what was sent to whom. Lines are only ever added, each before the next step."""

import os
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from mlgen.support.errors import MlgenError
from mlgen.support.format_versions import json_format, refuse_newer_format

FORMAT = 1
FILE_NAME = "deliveries.jsonl"
# Where `mlgen collect` keeps what it fetched.
COLLECTED = "collected"

Kind = Literal["papers", "feedback", "keys", "marks"]


class Attempt(msgspec.Struct, frozen=True, omit_defaults=True, tag="attempt"):
    """One that is still `started` may or may not have arrived."""

    time: Annotated[datetime, msgspec.Meta(tz=True)]
    state: Literal["started", "sent", "failed"]
    student: str
    route: str
    destination: str
    # A digest of each thing that it carried.
    contents: dict[Kind, str]
    # Which of an exam's versions it was.
    version: str = ""
    # What the route can find it by.
    reference: str = ""


class Settings(msgspec.Struct, frozen=True, tag="settings"):
    """What a route remembers, which is never a secret."""

    route: str
    values: dict[str, str]


class DeliveryRecord:
    """Add to it only while the folder is locked."""

    def __init__(self, folder: Path) -> None:
        self._path = path = folder / FILE_NAME
        # The latest state of each, by when it began and for whom, oldest first.
        self._attempts: dict[tuple[datetime, str], Attempt] = {}
        self.settings: dict[str, dict[str, str]] = {}
        content = path.read_bytes() if path.exists() else b""
        # A line with no end was cut short by a crash, before the step that it announced.
        self._length = content.rfind(b"\n") + 1
        lines = content[: self._length].splitlines()
        try:
            for line in lines[:1]:
                refuse_newer_format(path, json_format(line), FORMAT)
            for line in filter(bytes.strip, lines[1:]):
                self._take(msgspec.json.decode(line, type=Attempt | Settings))
        except msgspec.DecodeError as error:
            raise MlgenError(
                f"{path} is damaged ({error}). Restore it from a backup, or move it away, after "
                "which mlgen will not know what was sent."
            ) from None

    @property
    def attempts(self) -> list[Attempt]:
        """Those that arrived, or may have."""
        return [each for each in self._attempts.values() if each.state != "failed"]

    def add(self, entry: Attempt | Settings) -> None:
        lines = [entry] if self._length else [{"format": FORMAT}, entry]
        with self._path.open("ab") as file:
            file.truncate(self._length)
            self._length += file.write(msgspec.json.Encoder().encode_lines(lines))
            file.flush()
            os.fsync(file.fileno())
        self._take(entry)

    def remember(self, route: str, values: dict[str, str]) -> None:
        if self.settings.get(route) != values:
            self.add(Settings(route, values))

    def _take(self, entry: Attempt | Settings) -> None:
        if isinstance(entry, Settings):
            self.settings[entry.route] = entry.values
        else:
            self._attempts[entry.time, entry.student] = entry


def keys_sent_at(folder: Path, since: datetime | None = None) -> dict[str, datetime]:
    """When each student may first have seen their key or feedback, by their id at that time."""
    return {
        each.student: each.time
        for each in reversed(DeliveryRecord(folder).attempts)
        if each.contents.keys() & {"feedback", "keys"} and each.time >= (since or each.time)
    }
