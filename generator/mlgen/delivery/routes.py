"""What one student is sent, and what every way of sending it must be able to do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import ClassVar, NamedTuple

from mlgen.assignment.deliveries import Attempt, Kind
from mlgen.model.outcome import Outcome
from mlgen.model.paper import Student


class Attachment(NamedTuple):
    # What the student sees it called.
    name: str
    path: Path


class Mark(NamedTuple):
    """A mark in the form that a route takes, and what the instructor should know about it."""

    text: str
    remark: str = ""
    # Whether the platform must not deduct for lateness, since mlgen has dealt with that.
    settles_lateness: bool = False


@dataclass
class Delivery:
    student: Student
    destination: str
    # A digest of each thing that it carries.
    contents: dict[Kind, str] = field(default_factory=dict)
    files: list[Attachment] = field(default_factory=list)
    mark: Mark | None = None
    version: str = ""
    subject: str = ""
    text: str = ""


@dataclass
class Recipients:
    """By student id: where each is reached, or else why they cannot be."""

    destinations: dict[str, str] = field(default_factory=dict)
    unmatched: dict[str, str] = field(default_factory=dict)


class HeldError(Exception):
    """Why something must not go to a student yet."""


class RefusedError(Exception):
    """Why one delivery certainly did not arrive."""


class UncertainError(Exception):
    """Why nobody knows whether one delivery arrived."""


class Route(ABC):
    name: ClassVar[str]

    def __init__(self, description: str, settings: dict[str, str] | None = None) -> None:
        self.description = description
        # What to remember for the next run.
        self.settings = settings
        self.notices: list[str] = []

    @abstractmethod
    def find(self, students: Sequence[Student], kinds: Collection[Kind]) -> Recipients: ...

    @abstractmethod
    def mark(self, destination: str, outcome: Outcome) -> Mark:
        """Of a student who has final points or is excused. Raises `HeldError`."""

    @property
    def signature(self) -> str | None:
        """The sender's name, which may be empty. None where the platform shows who wrote."""
        return None

    def shown(self, destination: str) -> str:
        return destination

    def due(self, destination: str) -> datetime | None:
        """The platform's own deadline for the student."""
        return None

    def why_outdated(self, destination: str, outcome: Outcome) -> str:
        """Empty unless the platform has work of theirs that the last marking did not see."""
        return ""


class FileRoute(Route):
    """Nobody knows whether its earlier files were passed on, so it writes everything each time."""

    @abstractmethod
    def write(self, deliveries: Sequence[Delivery]) -> list[str]:
        """Returns what the instructor must do next."""


class NetworkRoute(Route):
    @abstractmethod
    def deliver(self, delivery: Delivery, begin: Callable[[str], None]) -> None:
        """Calls `begin`, with a reference, just before the step that cannot be taken back.

        Raises `RefusedError` or `UncertainError`, or `MlgenError` if nobody can be reached.
        """

    def has_arrived(self, attempt: Attempt) -> bool | None:
        """None if there is no way to tell."""
        return None

    @abstractmethod
    def close(self) -> None: ...
