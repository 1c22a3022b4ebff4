"""What a run of `mlgen send` is asked to send, by any route."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mlgen.assignment.deliveries import Kind


@dataclass(frozen=True, kw_only=True)
class SendOptions:
    # None for papers until the folder is marked, and then feedback.
    what: Kind | None = None
    # Whether marks go with the feedback.
    marks: bool = True
    before_deadline: bool = False
    # A template of the words that go with each delivery.
    message: Path | None = None
    # The ids of those who are to get it even if they have it, and of those known to have it.
    again: Sequence[str] = ()
    arrived: Sequence[str] = ()
