"""When work is due, and what it costs to be late. These are stored formats."""

from typing import Literal

from mlgen.model.exercise import Record
from mlgen.model.extra_time import ExtraTime, read_extra_time
from mlgen.support.errors import MlgenError

ShareOf = Literal["maximum", "mark"]
Missing = Literal["zero", "no mark"]


class LatePolicy(Record, frozen=True):
    """Texts are as typed: `15 min`, `3 days`, or for the cut-off a date."""

    grace: str = ""
    # The share that each day, or part of one, takes off.
    per_day: float = 0
    share_of: ShareOf = "maximum"
    cutoff: str = ""
    missing: Missing = "no mark"

    @property
    def penalises(self) -> bool:
        return bool(self.per_day or self.cutoff)

    @property
    def cutoff_kind(self) -> Literal["at_once", "delay", "date"]:
        """How the paper words it."""
        delay = read_delay(self.cutoff)
        return "date" if delay is None else "at_once" if delay == ExtraTime() else "delay"


class DeadlineRules(LatePolicy, frozen=True):
    """What the papers say, with whatever `mlgen grade` has been told since."""

    due: str = ""
    zone: str = ""
    # How to read 03/04 in a table that does not show it.
    day_first: bool | None = None


def read_delay(typed: str) -> ExtraTime | None:
    """A length of time, such as `2 days` or `0`. None for any other text."""
    try:
        delay = ExtraTime() if typed.strip() == "0" else read_extra_time(typed)
    except MlgenError:
        return None
    return None if delay.share else delay
