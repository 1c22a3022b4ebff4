"""What a build tells its caller."""

from dataclasses import dataclass, field
from pathlib import Path

from mlgen.model.exercise import Json


@dataclass
class Changes:
    """Ids, by what happened to their paper."""

    new: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    id_changed: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    returned: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ChangedAnswer:
    student: str
    part: str
    before: Json
    after: Json


@dataclass
class BuildResult:
    """`rendered` and `reused` count papers."""

    folder: Path
    exercises: list[str]
    files: list[str] = field(default_factory=list)
    rendered: int = 0
    reused: int = 0
    notices: list[str] = field(default_factory=list)
    changes: Changes = field(default_factory=Changes)
    changed_answers: list[ChangedAnswer] = field(default_factory=list)
    # The ids of those who are to sit a make-up.
    students: list[str] = field(default_factory=list)


@dataclass
class NewTerm:
    folder: Path
    # How far the dates have moved, if they have.
    days: int | None
    # What this run copied, and the assignments that it made or gave a class.
    files: list[Path]
    assignments: list[BuildResult]
    notices: list[str]
