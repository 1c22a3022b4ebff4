"""Each student's own due time and cut-off, from the rules, the roster and the exceptions."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from mlgen.marking.decisions import EVERYONE
from mlgen.marking.late.exceptions import ExceptionRow
from mlgen.model.extra_time import ExtraTime, read_extra_time
from mlgen.model.late_policy import DeadlineRules, read_delay
from mlgen.model.paper import AssignmentKind, Student
from mlgen.roster.directory import Directory
from mlgen.support.errors import MlgenError
from mlgen.times.due_times import (
    FULL_DATE,
    LAST_ZONE,
    UnclearTimeError,
    delayed,
    read_due,
    read_zone,
)

_MOST_DAYS = 10_000


@dataclass(frozen=True)
class Terms:
    """What holds for one student."""

    # The last minute that is not late, with any grace; and the last at which work counts.
    on_time_until: datetime | None
    cutoff: datetime | None
    # The row that gives them an extension of their own.
    extension: ExceptionRow | None
    is_excused: bool
    bonus: float
    has_own_bonus: bool
    handed_in: ExceptionRow | None
    # Without the grace.
    due: datetime | None

    def days_late(self, time: datetime) -> int:
        """A part of a day counts as a whole one."""
        if self.on_time_until is None or not is_after(time, self.on_time_until):
            return 0
        due = self.on_time_until
        days = max(1, math.floor((time.timestamp() - due.timestamp()) / 86400) - 1)
        while is_after(time, delayed(due, ExtraTime(days=days))):
            days += 1
        return days


def is_after(time: datetime, last_minute: datetime) -> bool:
    """23:59:30 is in time for 23:59."""
    return time.timestamp() >= last_minute.timestamp() + 60


class Deadlines:
    def __init__(
        self,
        rules: DeadlineRules,
        kind: AssignmentKind,
        exceptions: Sequence[ExceptionRow] = (),
        students: Iterable[Student] = (),
    ) -> None:
        """A policy that cannot be applied is refused. `students` are those whom rows may name."""
        self.rules, self.exceptions = rules, exceptions
        zone = read_zone(rules.zone) if rules.zone else None
        due, self.why_unclear = None, ""
        try:
            due = read_due(rules.due, zone) if rules.due else None
        except UnclearTimeError as error:
            self.why_unclear = f"The due time '{rules.due}' {error}."
        zone = zone or (due.tzinfo if due else None)
        # With none, times are compared by their clocks, and are over once they are everywhere.
        self.has_zone = zone is not None
        self.zone: tzinfo = zone or LAST_ZONE
        self.due = due and due.replace(tzinfo=due.tzinfo or self.zone)
        self._refuse_unusable_policy(kind)
        if (grace := read_delay(rules.grace)) is None:
            raise MlgenError(
                f"The grace '{rules.grace}' is no length of time. Write it as 15 min or 2 hours."
            )
        self._grace, self._cutoff = grace, self._read(rules.cutoff, "The cut-off")
        if self.due and isinstance(self._cutoff, datetime) and is_after(self.due, self._cutoff):
            raise MlgenError(
                f"The cut-off '{rules.cutoff}' is before the due time '{rules.due}'. Move it too, "
                "or give it as a length of time, such as '3 days'."
            )
        self.find_students(students)

    @property
    def is_unclear(self) -> bool:
        """Whether a due text is printed that is no full date."""
        return bool(self.why_unclear)

    @property
    def shown_zone(self) -> tzinfo | None:
        """For `astimezone`, to which None is this computer's."""
        return self.zone if self.has_zone else None

    def find_students(self, students: Iterable[Student]) -> None:
        """Give the rows to these students. `unplaced` then has those that name none of them."""
        directory = Directory(students)
        self._rows: dict[str, list[ExceptionRow]] = {}
        self.unplaced: list[ExceptionRow] = []
        for row in self.exceptions:
            self._read(row.extension, f"{row.place}: the extension")
            student = directory.students.get(row.student) or directory.find(row.student)
            self._rows.setdefault(student.id if student else row.student, []).append(row)
            self.unplaced += [row] * (student is None and row.student != EVERYONE)

    def refuse_unplaced(self) -> None:
        for row in self.unplaced:
            raise MlgenError(
                f"{row.place}: no student is '{row.student[:60]}'. Write an id or email from the "
                f"roster, or {EVERYONE} for everyone."
            )

    def release_time(self, student: Student) -> datetime | None:
        """When their key may go out: their due time, with any grace, extension and extra time."""
        return self.terms(student).on_time_until

    def last_chance(self, student: Student) -> datetime | None:
        """The last minute at which their work earns anything. None with no policy to end it."""
        terms, per_day = self.terms(student), self.rules.per_day
        ends = [terms.cutoff] if terms.cutoff else []
        if terms.on_time_until and per_day:
            days = min(math.ceil(round(1 / per_day, 9)) - 1, _MOST_DAYS)
            ends.append(delayed(terms.on_time_until, ExtraTime(days=days)))
        return min(ends, key=datetime.timestamp, default=None)

    def terms(self, student: Student) -> Terms:
        shared, own = self._rows.get(EVERYONE, []), self._rows.get(student.id, [])
        extra, extension = read_extra_time(student.extra_time), _only(own, "extension")
        due = self._extended(self.due, _only(shared, "extension"))
        due = self._extended(due and delayed(due, extra.for_due), extension)
        until, cutoff = due and delayed(due, self._grace), None
        if until and isinstance(self._cutoff, ExtraTime):
            cutoff = delayed(until, self._cutoff)
        elif until and isinstance(self._cutoff, datetime):
            cutoff = max(self._cutoff, until, key=datetime.timestamp)
        return Terms(
            until,
            cutoff,
            extension,
            any(row.is_excused for row in (*shared, *own)),
            sum(row.bonus for row in (*shared, *own)),
            any(row.bonus for row in own),
            _only(own, "handed_in") or _only(shared, "handed_in"),
            due,
        )

    def idle_extensions(self) -> list[ExceptionRow]:
        """Those that end before the class's due time, or that have no due time to lengthen."""
        ends = ((row, self._read(row.extension, row.place)) for row in self.exceptions)
        return [
            row
            for row, end in ends
            if (isinstance(end, datetime) and self.due and is_after(self.due, end))
            or (isinstance(end, ExtraTime) and not self.due)
        ]

    def _extended(self, due: datetime | None, row: ExceptionRow | None) -> datetime | None:
        """An extension never brings a due time forward."""
        end = self._read(row.extension, row.place) if row else None
        if isinstance(end, datetime):
            return max(end, due or end, key=datetime.timestamp)
        return delayed(due, end) if due and end else due

    def _read(self, typed: str, what: str) -> datetime | ExtraTime | None:
        if not typed:
            return None
        try:
            return read_delay(typed) or read_due(typed, self.zone, self.rules.day_first)
        except UnclearTimeError as error:
            raise MlgenError(
                f"{what} '{typed[:60]}' {error}. Write it as '2 days', '12 hours' or {FULL_DATE}."
            ) from None

    def _refuse_unusable_policy(self, kind: AssignmentKind) -> None:
        rules = self.rules
        # An exam with no due time is over when it is marked.
        needs_due = rules.missing == "zero" and (kind == "homework" or rules.due)
        if not (rules.penalises or rules.grace or needs_due):
            return
        if self.due is None:
            raise MlgenError(
                f"{self.why_unclear} A late policy needs a full due time. Give --due {FULL_DATE} "
                "and --zone, or `due` and `zone` in the exam file.".strip()
            )
        if not self.has_zone:
            raise MlgenError(
                f"The due time '{rules.due}' has no time zone, and a late policy needs one. Add "
                "--zone, or `zone` in the exam file, with a name such as Europe/London."
            )


def _only(rows: Sequence[ExceptionRow], column: str) -> ExceptionRow | None:
    filled = list({getattr(row, column): row for row in rows if getattr(row, column)}.values())
    if filled[1:]:
        raise MlgenError(
            f"{filled[1].place} is the second row with `{column}` for {filled[1].student[:60]}. "
            "Keep the one that holds."
        )
    return filled[0] if filled else None
