"""What one run of `mlgen grade` is asked to do."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from mlgen.marking.uploads.filling import Gradebook
from mlgen.support.workers import Progress


@dataclass(frozen=True, kw_only=True)
class GradeOptions:
    folder: Path
    responses: Sequence[Path]
    points: Sequence[Path]
    forget: Sequence[Path]
    trust: bool
    # The fields of the policy that were given this time.
    flags: dict[str, float | bool]
    download: Gradebook | None
    feedback: bool
    report: bool
    own_banks: Sequence[Path]
    jobs: int
    progress: Progress | None
