"""Who sent each file, and when, by a learning system's names or a table beside the files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from mlgen.marking.inputs.files.walking import LISTING, HandedFile
from mlgen.model.submission import Sender
from mlgen.spreadsheets import sheets_of
from mlgen.support.errors import MlgenError

# A folder, or the start of a file's name. A group without a number is Moodle's default group.
_MOODLE = re.compile(r"(?P<name>[^_]*)(?:_(?P<number>\d+))?_assignsubmission_[a-z]")
_CANVAS = re.compile(
    r"(?:(?P<name>[^\sA-Z.-]+?)_)??(?P<late>LATE_)?(?:anon_(?P<hidden>[A-Za-z0-9]+)|(?P<id>\d+))"
    r"_(?:\d+_|(?:text|link)\.html$)"
)
_SENDER_COLUMNS = ("id", "email", "canvas_id")


class Origin(NamedTuple):
    sender: Sender = Sender()
    time: str | None = None
    is_late: bool = False


def origins_of(names: Sequence[str], listing: HandedFile | None, given: Path) -> dict[str, Origin]:
    """By each file's name, and by that of any file that is listed but is not there."""
    # A name of either shape may be a student's own choice, so most of the names must have it.
    origins = next(
        (found for found in (_canvas(names), _moodle(names)) if 2 * len(found) >= len(names)), {}
    )
    origins = dict.fromkeys(names, Origin()) | _moodle(names) | origins
    for name, listed in _listed(listing, names, given) if listing else ():
        named = origins.get(name, Origin())
        is_late = named.is_late and not listed.time
        origins[name] = Origin(
            listed.sender if listed.sender.key else named.sender, listed.time, is_late
        )
    return origins


def _matches(pattern: re.Pattern[str], names: Sequence[str]) -> dict[str, re.Match[str]]:
    """The outermost part of each path that fits, as the parts inside it are the student's."""
    found = {name: next(filter(None, map(pattern.match, name.split("/"))), None) for name in names}
    return {name: match for name, match in found.items() if match}


def _moodle(names: Sequence[str]) -> dict[str, Origin]:
    found = _matches(_MOODLE, names)
    people = {(each["name"], each["number"]) for each in found.values()}
    # Blind marking calls everyone "Participant", in the teacher's language.
    shared = {name for name, count in Counter(name for name, _ in people).items() if count > 1}
    hidden = {"Participant"} | (shared if len({name for name, _ in people}) == 1 else set())
    return {
        name: Origin(
            Sender(
                f"Moodle {each['number'] or each['name']}",
                "" if each["name"] in hidden else each["name"],
            )
        )
        for name, each in found.items()
    }


def _canvas(names: Sequence[str]) -> dict[str, Origin]:
    moodle = _matches(_MOODLE, names)
    return {
        name: Origin(
            Sender(
                f"Canvas {each['id'] or each['hidden']}",
                each["name"] or "",
                canvas_id=each["id"] or "",
            ),
            is_late=bool(each["late"]),
        )
        for name, each in _matches(_CANVAS, names).items()
        if name not in moodle and (each["name"] or each["hidden"])
    }


def _listed(listing: HandedFile, names: Sequence[str], given: Path) -> Iterator[tuple[str, Origin]]:
    path = given / listing.name
    rows = [row for sheet in sheets_of(listing.content, path) for row in sheet.rows]
    table = [[re.sub(r"[ -]", "_", cell.casefold()) for cell in row.cells] for row in rows]
    top = next((at for at, cells in enumerate(table) if "file" in cells), None)
    if top is None or not {*_SENDER_COLUMNS, "time"} & {*table[top]}:
        raise MlgenError(
            f"{path} needs a column `file`, and any of `id`, `email`, `canvas_id` and `time`. "
            "Add them, or move the file away."
        )
    by_path: dict[str, list[str]] = {}
    for name in names:
        parts = name.casefold().split("/")
        for end in (at for at, part in enumerate(parts, 1) if at == len(parts) or ".zip" in part):
            for start in range(end):
                by_path.setdefault("/".join(parts[start:end]), []).append(name)
    folder, seen = listing.name[: -len(LISTING)].casefold(), dict[str, Origin]()
    for row in rows[top + 1 :]:
        cells = dict(zip(table[top], row.cells, strict=False))
        if not (typed := cells.get("file", "").replace("\\", "/")):
            continue
        id_, email, canvas_id = (cells.get(column, "") for column in _SENDER_COLUMNS)
        key = f"Canvas {canvas_id}" if canvas_id else id_ or email.casefold()
        origin = Origin(Sender(key, "", id_, email, canvas_id), cells.get("time") or None)
        wanted = PurePosixPath(typed.casefold()).as_posix()
        found = by_path.get(wanted, [typed[:300]])
        exact = [each for each in found if f"{each.casefold()}/".startswith(f"{folder}{wanted}/")]
        for name in exact or found:
            if seen.setdefault(name, origin) != origin or (found[1:] and not exact):
                raise MlgenError(
                    f"{path}, row {row.number}: {typed[:100]} is listed twice, or is the name of "
                    "several files. Give each file one row, with its whole path."
                )
            yield name, origin
