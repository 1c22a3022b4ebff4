"""What one run of `mlgen exam` or `mlgen homework` asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from mlgen.assignment.file_names import folder_name
from mlgen.model.exercise import Json
from mlgen.model.paper import Kind
from mlgen.planning.plan import SELECTION_FIELDS, Plan

# The headings that tell one year's or one course's assignment from another's.
OCCASION_FIELDS = {"course": "course", "title": "title", "date": "date", "due": "due date"}


@dataclass(frozen=True)
class BuildRequest:
    kind: Kind
    plan: Plan
    file: Path | None
    out: Path | None
    update: bool
    redraw: Sequence[int]
    avoid: Sequence[Path]
    own_banks: Sequence[Path]

    @property
    def name(self) -> str:
        return self.plan.name or self.plan.title or (self.file.stem if self.file else self.kind)

    @property
    def folder(self) -> Path:
        return self.out or Path("output", folder_name(self.name) or self.kind)

    @property
    def selection(self) -> Json:
        plan = msgspec.json.decode(msgspec.json.encode(self.plan))
        return {key: plan[key] for key in SELECTION_FIELDS if key in plan}

    @property
    def occasion(self) -> dict[str, str]:
        """The headings that are set and say more than the name does."""
        typed = {key: plain(getattr(self.plan, key) or "") for key in OCCASION_FIELDS}
        return {key: text for key, text in typed.items() if text not in ("", plain(self.name))}


def plain(heading: str) -> str:
    return " ".join(heading.casefold().split())
