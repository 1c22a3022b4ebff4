"""Fetching what students handed in, into a folder that marking reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from mlgen.assignment.deliveries import COLLECTED
from mlgen.assignment.file_names import slug
from mlgen.delivery.canvas import records
from mlgen.delivery.canvas.assignment import CanvasAssignment
from mlgen.delivery.canvas.client import Client, RequestError
from mlgen.marking.inputs.files.walking import LISTING, MOST_MEGABYTES
from mlgen.model.marks import ClassMarks, some
from mlgen.model.paper import Student
from mlgen.spreadsheets import csv_bytes, read_rows
from mlgen.support.errors import MlgenError
from mlgen.support.files import write_atomically
from mlgen.support.workers import Progress


@dataclass
class Collected:
    source: str
    folder: Path
    # Counts of files.
    fetched: int = 0
    kept: int = 0
    notices: list[str] = field(default_factory=list)
    # None if nobody has handed anything in.
    marks: ClassMarks | None = None


def fetch_submissions(
    assignment: CanvasAssignment, home: Path, roster: Sequence[Student], progress: Progress | None
) -> Collected:
    """Every attempt is kept with its time, since the last may have come too late to count."""
    result = Collected(assignment.description, collected_folder(home, assignment))
    owners = {int(to): student for student, to in assignment.match(roster).destinations.items()}
    found = assignment.submissions("?include[]=submission_history")
    # Canvas lists its test student and former students too.
    handed = [each for user, each in found.items() if user in assignment.users and each.attempt]
    rows, failed = [], []
    for latest in progress(handed, "Fetching", len(handed)) if progress else handed:
        user = assignment.users[latest.user_id]
        for name, time, source in _files(user, latest):
            rows.append([name, owners.get(user.id, ""), str(user.id), time])
            if (result.folder / name).exists():
                result.kept += 1
                continue
            try:
                write_atomically(result.folder / name, _content(assignment.client, source))
                result.fetched += 1
            except RequestError as error:
                failed.append(f"{user.name} ({error})")
    if failed:  # or they would be marked as missing
        raise MlgenError(
            f"Nothing was marked, as the work of these could not be fetched: {some(failed)}. Run "
            "this again, which fetches only what is lacking."
        )
    users = (assignment.users[each.user_id] for each in handed if each.user_id not in owners)
    if strangers := [f"{user.name} (user {user.id})" for user in users]:
        result.notices.append(f"In Canvas, but not certainly on the roster: {some(strangers)}.")
    if rows:
        table = [["file", "id", "canvas_id", "time"], *rows]
        write_atomically(result.folder / LISTING, csv_bytes(table))
    return result


def collected_folder(home: Path, assignment: CanvasAssignment) -> Path:
    return home / COLLECTED / f"canvas-{assignment.details.id}"


def last_collected(folder: Path) -> dict[str, datetime]:
    """The time of each user's latest attempt that was given to marking."""
    rows = read_rows(folder / LISTING)[1:] if (folder / LISTING).exists() else []
    try:
        return dict(sorted((row.cell(2), datetime.fromisoformat(row.cell(3))) for row in rows))
    except ValueError:
        raise MlgenError(f"{folder / LISTING} is edited. Run mlgen collect canvas again.") from None


def _files(
    user: records.User, latest: records.Submission
) -> Iterator[tuple[str, str, records.File | str]]:
    """The name, time and source of each. Text stands for what is no file, or too large a one."""
    attempts = {each.attempt: each for each in (*latest.submission_history, latest)}
    for number, attempt in attempts.items():
        if not attempt.submitted_at:
            continue
        start, time = f"{slug(user.name) or 'user'}_{user.id}", attempt.submitted_at.isoformat()
        for file in attempt.attachments:
            stem, _, suffix = file.display_name.rpartition(".")
            name = f"{start}_{file.id}_{number}-{slug(stem)}"
            if (file.size or 0) > MOST_MEGABYTES * 2**20:
                yield f"{name}.txt", time, f"This is over {MOST_MEGABYTES} MB. See Canvas."
            else:
                yield f"{name}.{slug(suffix)[:8] or 'bin'}", time, file
        if not attempt.attachments:
            other = f"Handed in as {attempt.submission_type}. See Canvas."
            yield f"{start}_0_{number}-text.txt", time, attempt.body or attempt.url or other


def _content(client: Client, source: records.File | str) -> bytes:
    if isinstance(source, str):
        return source.encode()
    if not source.url:
        raise RequestError("Canvas gives no address for the file")
    return client.download(source.url, source.size or 0)
