"""What a build tells its caller."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # these load numpy, and `import mlgen` loads this module
    from mlgen.generation.papers import Changes
    from mlgen.generation.recompute import ChangedAnswer


@dataclass(frozen=True)
class BuildResult:
    """`rendered` and `reused` count papers."""

    folder: Path
    files: list[str]
    rendered: int
    reused: int
    notices: list[str]
    exercises: list[str]
    changes: "Changes"
    changed_answers: "list[ChangedAnswer]"
