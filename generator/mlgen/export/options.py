"""What an export is asked for."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from mlgen.support.workers import Progress

Grouping = Literal["part", "answer", "exercise"]


class ExportOptions(Struct, frozen=True, kw_only=True):
    system: Literal["moodle", "canvas"]
    out: Path
    name: str
    variants: int
    topics: Sequence[str] = ()
    families: Sequence[str] = ()
    difficulty: Sequence[str] = ()
    seed: str | None = None
    formulas: Literal["given", "none"] = "given"
    avoid: Sequence[Path] = ()
    bank: Sequence[Path] = ()
    lang: str | None = None
    groups: Grouping = "part"
    progress: Progress | None = None
