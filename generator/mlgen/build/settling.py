"""Settling a plan against what its folder already holds, so that nothing changes by accident."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mlgen import __version__
from mlgen.bank.index import open_bank
from mlgen.build.design import planned_design
from mlgen.build.file_names import folder_name
from mlgen.build.folder import Folder
from mlgen.errors import MlgenError
from mlgen.files import write_atomically
from mlgen.issue.plan import SELECTION_FIELDS, Plan
from mlgen.issue.slots import plan_slots, redrawn
from mlgen.manifest import FILE_NAME, FORMAT, Header, Manifest
from mlgen.papers import Design, Kind, Slot
from mlgen.records import Json

# An unnamed homework older than this is more likely last week's than one being finished.
_SAME_SITTING_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Request:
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


def settled_header(request: Request, folder: Folder, earlier: Manifest | None) -> Header:
    plan, avoid = request.plan, [str(path.resolve()) for path in request.avoid]
    if earlier is None:
        if request.redraw:
            raise MlgenError("--force starts afresh, so there is nothing to --redraw. Use one.")
        seed = _drawn_seed(folder) if plan.seed is None else str(plan.seed)
        design = planned_design(plan, request.kind, None)
        slots = plan_slots(plan, open_bank(request.own_banks), seed)
        return Header(
            FORMAT, __version__, request.name, seed, design, request.selection, slots, avoid
        )
    before = earlier.header
    _confirm_same_assignment(request, folder, before)
    return replace(
        before,
        mlgen=__version__,
        design=planned_design(plan, request.kind, _kept_design(request, before)),
        request=_selection(request, before),
        slots=_redrawn_once(folder, _slots(request, earlier), request.redraw),
        avoid=list(dict.fromkeys(before.avoid + avoid)),
    )


def _drawn_seed(folder: Folder) -> str:
    """That of a run that has just stopped, so that its work can be used, or else a new one."""
    note = folder.note("seed")
    if not note.exists() or time.time() - note.stat().st_mtime > _SAME_SITTING_SECONDS:
        write_atomically(note, secrets.token_hex(16).encode())
    return note.read_text()


def _redrawn_once(folder: Folder, slots: list[Slot], numbers: Sequence[int]) -> list[Slot]:
    """A run that stopped just after its files went in has done the redrawing already."""
    note, asked = folder.note("redraw"), sorted(set(numbers))
    if not asked or (note.exists() and note.read_bytes() == msgspec.json.encode([asked, slots])):
        return slots
    slots = redrawn(slots, numbers)
    write_atomically(note, msgspec.json.encode([asked, slots]))
    return slots


def _kept_design(request: Request, before: Header) -> Design | None:
    """A file is the whole truth; flags change only what they name."""
    if request.file:
        return None
    minutes = before.request.get("minutes")
    is_stale = before.design.duration == f"{minutes} minutes" and "minutes" not in _selection(
        request, before
    )
    return replace(before.design, duration="") if is_stale else before.design


def _confirm_same_assignment(request: Request, folder: Folder, before: Header) -> None:
    plan, differences = request.plan, []
    if before.design.kind != request.kind:
        differences.append(f"it was made by `mlgen {before.design.kind}`")
    if plan.name and folder_name(plan.name) != folder_name(before.name):
        differences.append(f"it is named '{before.name}'")
    if plan.seed is not None and str(plan.seed) != before.seed:
        differences.append("it has another seed")
    if differences:
        raise MlgenError(
            f"{folder.path} holds a different {before.design.kind}: {differences[0]}. "
            "Choose another --name or --out, or add --force to replace it."
        )
    is_retitled = plan.title and folder_name(plan.title) != folder_name(before.design.title)
    if is_retitled and not (plan.name or request.update):
        raise MlgenError(
            f"{folder.path} holds '{before.design.title}'. For new papers, choose another --out. "
            "To keep these numbers under the new title, add --update."
        )
    age = time.time() - (folder.path / FILE_NAME).stat().st_mtime
    is_meant = plan.name or request.out or request.update or request.redraw
    if request.kind == "homework" and not is_meant and age > _SAME_SITTING_SECONDS:
        raise MlgenError(
            f"{folder.path} holds homework from an earlier day. For new papers, give them a name "
            f"(--name week-2). To go on with those, add --out {folder.path}."
        )


def _selection(request: Request, before: Header) -> Json:
    """Flags that name no exercises adjust the earlier selection."""
    asked = request.selection
    if asked.keys() & {"topics", "families", "exercise", "section"}:
        return asked
    lengths = {"count", "minutes"} if asked.keys() & {"count", "minutes"} else set()
    return {key: value for key, value in before.request.items() if key not in lengths} | asked


def _slots(request: Request, earlier: Manifest) -> list[Slot]:
    before = earlier.header
    selection = _selection(request, before)
    if selection == before.request:
        return before.slots
    # An exercise that returns after a redraw and a removal must not go back to its first numbers.
    history = [slot for paper in earlier.superseded for slot in paper.cover.slots]
    slots = plan_slots(
        msgspec.convert(selection, Plan),
        open_bank(request.own_banks),
        before.seed,
        before.slots,
        history,
    )
    if slots != before.slots and not request.update:
        families = [slot.family for slot in before.slots]
        difference = (
            "it has another format, length or order, or other parts, points, space or sections"
            if set(families) == {slot.family for slot in slots}
            else f"its exercises are {', '.join(families)}"
        )
        raise MlgenError(
            f"{request.folder} holds a different {request.kind}: {difference}. Add --update to "
            "change it and keep the numbers of the exercises that stay, choose another --name or "
            "--out, or add --force to replace it."
        )
    return slots
