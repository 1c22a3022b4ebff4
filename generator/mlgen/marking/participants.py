"""Moodle's participants, whose numbers are in its zip and in its grading worksheet."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from msgspec.structs import replace

from mlgen.marking.inputs.moodle_worksheet import Worksheet
from mlgen.marking.record import MarkingRecord, read_record
from mlgen.model.manifest import Manifest
from mlgen.model.marks import some
from mlgen.model.submission import Batch, ReadWorksheet, Received
from mlgen.support.errors import MlgenError
from mlgen.times.due_times import span_of

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def known_participants(folder: Path, manifest: Manifest) -> dict[str, str]:
    """The numbers that marking has read, each with its email if a worksheet gave one.

    Moodle numbers the participants of each assignment anew.
    """
    record = read_record(folder, manifest)
    return dict.fromkeys(_files_by_number(record), "") | record.participants


def take_worksheet(
    record: MarkingRecord, sheet: Worksheet, given: Collection[str], zone: tzinfo, now: datetime
) -> list[str]:
    """Returns notices. `given` has the names of the zips and folders that came with it."""
    files, times, name = _files_by_number(record), sheet.times(), sheet.path.name
    if files and files.keys().isdisjoint(times):
        raise MlgenError(
            f"{sheet.path} has none of the participants whose files were read, so it seems to be "
            "another assignment's worksheet. Nothing was marked. Download this assignment's."
        )
    emails = {number: email for email, number in reversed([*sheet.emails()]) if email}
    told, found, unread = record.worksheet_times, dict[str, str](), []
    for number, time in ((number, time) for number, time in times.items() if time):
        own = files.get(number, [])
        read = {row.key: record.first_read.get(row.key, now) for row in own}
        start, before = _start(time, zone), {told[key] for key in read if key in told}
        if time in before or any(_LONG_AGO < start <= _start(each, zone) for each in before):
            continue  # the worksheet is no newer than an earlier one
        # It has only the time of their last change, which cannot be after the files were read.
        last = max(read.values(), default=now)
        newest = [key for key in read if read[key] == last and key not in told]
        if newest and (start <= last or last == now):
            found |= dict.fromkeys(newest, time)
        elif not any(row.submission.source in given for row in own):
            unread.append(emails.get(number, number))
    read_now = ReadWorksheet(name, dict.fromkeys(times, "") | emails, found)
    record.worksheets += [read_now] * bool(found or read_now not in record.worksheets)
    notice = (
        f"{name} shows newer work than mlgen has read for {some(unread)}. Download the "
        "submissions again, and give them with the worksheet."
    )
    return [notice] * bool(unread)


def with_worksheets(record: MarkingRecord) -> list[Batch]:
    """The batches, with the senders and times that the worksheets add to them."""
    emails, times = record.participants, record.worksheet_times

    def completed(row: Received) -> Received:
        sent = row.submission
        if sent.sender.participant not in emails:
            return row
        sender = replace(sent.sender, email=emails[sent.sender.participant])
        time = sent.time or times.get(row.key)
        return replace(row, submission=replace(sent, sender=sender, time=time))

    return [replace(batch, rows=[*map(completed, batch.rows)]) for batch in record.batches]


def _files_by_number(record: MarkingRecord) -> Mapping[str, Sequence[Received]]:
    files = defaultdict(list)
    for row in (row for batch in record.batches for row in batch.rows):
        if number := row.submission.sender.participant:
            files[number].append(row)
    return files


def _start(time: str, zone: tzinfo) -> datetime:
    return span.first if (span := span_of(time, zone, None)) else _LONG_AGO
