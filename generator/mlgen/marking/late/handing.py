"""One handing in, and what is known of its time."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property

from mlgen.marking.matching.claims import Claim
from mlgen.model.submission import Sender
from mlgen.times.due_times import Span, span_of

_OR_TIME = "or give `handed_in` in exceptions.csv"
ALL_ON_TIME = "If all the work with no time was on time, mark again with --on-time"


@dataclass(frozen=True, eq=False)
class Handing:
    """One handing in: a submission, or with no `claim` all of a student's work on paper."""

    claim: Claim | None
    place: str
    # As typed; empty if there is none.
    time: str
    zone: tzinfo
    day_first: bool | None
    is_said_late: bool
    first_read: datetime | None
    # Whether it has no time, and the instructor has said that it was on time.
    is_vouched_for: bool

    @property
    def sender(self) -> Sender:
        return self.claim.submission.sender if self.claim else Sender()

    @property
    def may_be_late(self) -> bool:
        """Whether a platform knows when it came, and has not said."""
        is_told = self.time or self.sender.tells_lateness or self.is_vouched_for
        return bool(self.sender.key) and not is_told

    @cached_property
    def span(self) -> Span | None:
        return span_of(self.time, self.zone, self.day_first) if self.time else None


def why_unclear(handing: Handing) -> str:
    """Empty for work that nothing suggests was late."""
    typed, span = handing.time[:40], handing.span
    if_ok = f"Type ok to count it as on time, with no penalty, {_OR_TIME}"
    if handing.may_be_late:
        ask = "Give Moodle's grading worksheet with --worksheet. " * bool(
            handing.sender.participant
        )
        return f"it has no time, and was first read after it was due. {ask}{ALL_ON_TIME}. {if_ok}"
    if span is None:
        why = f"the time '{typed}' cannot be read" if typed else "it is late, and has no time"
        return f"{why}. {if_ok}" * bool(typed or handing.is_said_late)
    why = f"the hour, which '{typed}' leaves open"
    if (span.last - span.first).days > 2:
        why = f"whether '{typed}' is --day-first or --month-first"
    return f"the penalty depends on {why}. Type ok to take the earliest, {_OR_TIME}"
