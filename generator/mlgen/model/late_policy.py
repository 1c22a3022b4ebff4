"""When work is due, and what it costs to be late. These are stored formats."""

from typing import Literal

from mlgen.model.exercise import Record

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


class DeadlineRules(LatePolicy, frozen=True):
    """What the papers say, with whatever `mlgen grade` has been told since."""

    due: str = ""
    zone: str = ""
    # How to read 03/04 in a table that does not show it.
    day_first: bool | None = None
