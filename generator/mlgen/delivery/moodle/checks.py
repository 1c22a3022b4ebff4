"""Whether a worksheet is this assignment's, and agrees with the last marking."""

from collections import defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from mlgen.assignment.deliveries import DeliveryRecord
from mlgen.marking import record as marking_record
from mlgen.marking.deadlines import read_deadlines
from mlgen.marking.inputs.moodle_worksheet import Worksheet
from mlgen.marking.late.schedule import is_after
from mlgen.marking.participants import known_participants, with_worksheets
from mlgen.model.manifest import Manifest
from mlgen.model.marks import some
from mlgen.model.outcome import Outcome
from mlgen.model.submission import Received
from mlgen.support.errors import MlgenError
from mlgen.times.due_times import span_of

_MARK_AGAIN = "Give mlgen grade a new download of the submissions, and this --worksheet"
_OR_STATE = "If the mark is right, give `handed_in` in exceptions.csv"


class WorksheetChecks:
    def __init__(self, folder: Path, manifest: Manifest, worksheet: Worksheet) -> None:
        self._folder, self._manifest, self._worksheet = folder, manifest, worksheet
        self._times, self._deadlines = worksheet.times(), read_deadlines(folder, manifest)
        self._record = marking_record.read_record(folder, manifest)

    def refuse_other_assignment(self, students: Collection[str]) -> None:
        """Moodle numbers each assignment's participants anew. `students` are the worksheet's."""
        attempts = DeliveryRecord(self._folder).attempts
        sent = {each.destination: each.student for each in attempts if each.route == "moodle"}
        read = known_participants(self._folder, self._manifest)
        emails, known = {"", *dict(self._worksheet.emails())}, [*(sent | read)]
        # Another group's worksheet has other numbers too, but also other students.
        may_be_same = any(each in students for each in sent.values()) or any(
            email in emails for number, email in read.items() if number not in sent
        )
        if may_be_same and self._times.keys().isdisjoint(known):
            raise MlgenError(
                f"{self._worksheet.path} seems to be another assignment's worksheet, so nothing "
                f"was written. Its participants are {some([*self._times])}, and {self._folder} "
                f"knows {some(known)}. Download this assignment's. If you made "
                "it anew in Moodle, add --new-assignment."
            )

    def why_outdated(self, participant: str, outcome: Outcome) -> str:
        time, files = self._times[participant], self._files[participant]
        # Marking has weighed a time that it was told.
        told = {row.submission.time for row in files if row.submission.time}
        if not time or time in told or outcome.sitting or outcome.status == "excused":
            return ""
        if outcome.status == "missing" and not files:
            return f"Moodle has work of theirs that mlgen has not read. {_MARK_AGAIN}"
        terms, start = self._deadlines.terms(outcome.student), self._start(time)
        if terms.handed_in:
            return ""
        if (start > self._last_seen(files)) if start else told:
            return f"their work in Moodle changed after it was marked. {_MARK_AGAIN}. {_OR_STATE}"
        due = terms.on_time_until if self._deadlines.rules.per_day else terms.cutoff
        is_late = start and due and is_after(start, due)
        if is_late and outcome.points and not outcome.late_penalty:
            return (
                f"Moodle has their work as late, and it has no penalty. {_MARK_AGAIN}. {_OR_STATE}"
            )
        return ""

    @cached_property
    def _files(self) -> defaultdict[str, list[Received]]:
        files = defaultdict(list)
        for row in (row for batch in with_worksheets(self._record) for row in batch.rows):
            files[row.submission.sender.participant].append(row)
        return files

    def _last_seen(self, files: list[Received]) -> datetime:
        """The latest that the marked work can have been handed in."""
        written = (self._folder / marking_record.FILE_NAME).stat().st_mtime
        marked, read = datetime.fromtimestamp(written, UTC), self._record.first_read
        times = (
            self._start(row.submission.time or "") or read.get(row.key, marked) for row in files
        )
        return max(times, default=marked)

    def _start(self, time: str) -> datetime | None:
        """Moodle writes the instructor's own clock."""
        zone = self._deadlines.shown_zone or datetime.now().astimezone().tzinfo or UTC
        span = span_of(time, zone, self._deadlines.rules.day_first)
        return span.first if span else None
