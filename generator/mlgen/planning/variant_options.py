"""What is asked of a set of variants that belong to no paper: a practice page, or an export."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from mlgen.model.paper import Slot
from mlgen.planning.plan import Conclude
from mlgen.questions.registry import MIXED
from mlgen.support.files import Places
from mlgen.support.workers import Progress

Grouping = Literal["part", "answer", "exercise"]


class VariantOptions(Struct, frozen=True, kw_only=True):
    out: Path
    variants: int
    topics: Sequence[str] = ()
    families: Sequence[str] = ()
    questions: Places = ()
    pools: Sequence[str] = ()
    concepts: bool = False
    difficulty: Sequence[str] = ()
    seed: str | None = None
    avoid: Sequence[Path] = ()
    bank: Sequence[Path] = ()
    lang: str | None = None
    format: str | None = None
    conclude: Conclude | None = None
    progress: Progress | None = None

    @property
    def style(self) -> str:
        return "worked" if self.is_mixed else self.format or "worked"

    @property
    def is_mixed(self) -> bool:
        return self.format == MIXED

    def slot_of(self, family: str) -> Slot:
        return Slot(family, format=self.style)


class PracticeOptions(VariantOptions, frozen=True, kw_only=True):
    title: str | None = None
    jobs: int = 1


class ExportOptions(VariantOptions, frozen=True, kw_only=True):
    system: Literal["moodle", "canvas"]
    name: str
    formulas: Literal["given", "none"] = "given"
    groups: Grouping = "part"
