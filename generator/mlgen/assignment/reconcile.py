"""Settling a plan against what its folder already holds, so that nothing changes by accident."""

import secrets
import time
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from mlgen import __version__
from mlgen.assignment.avoiding import with_avoided
from mlgen.assignment.folder import Folder
from mlgen.assignment.history import History, is_recent, read_history
from mlgen.assignment.page_settings import planned_settings
from mlgen.assignment.request import BuildRequest
from mlgen.assignment.reuse import (
    confirm_age,
    confirm_fresh_start,
    confirm_same_assignment,
    refusing_guessable_seed,
)
from mlgen.families.bank import open_bank
from mlgen.model.exercise import Json
from mlgen.model.manifest import FORMAT, Manifest, ManifestHeader
from mlgen.model.paper import PageSettings, Policy, Slot
from mlgen.planning.plan import Plan
from mlgen.planning.slots import plan_slots, redrawn
from mlgen.support.errors import MlgenError
from mlgen.support.files import write_atomically


def reconciled(
    request: BuildRequest, folder: Folder, found: Manifest | None, force: bool
) -> tuple[ManifestHeader, History]:
    """The header to build, once it is clear that no old numbers are reused by accident."""
    history = read_history(folder.path)
    if found is None or force:
        header = _first_header(request, folder)
        if found:
            confirm_fresh_start(request, found.header, header, history)
        history = History(time.time())
    else:
        with refusing_guessable_seed(request, found.header):
            confirm_same_assignment(request, found.header, history)
            if confirm_age(request, folder, history):
                history = History(time.time(), history.redrawn)
            header = _next_header(request, folder, found)
    asked = msgspec.to_builtins(request.plan.marking) or {}
    marking = replace(Policy() if request.file else header.marking, **asked)
    return with_avoided(replace(header, marking=marking), request.avoid), history


def _first_header(request: BuildRequest, folder: Folder) -> ManifestHeader:
    if request.redraw:
        raise MlgenError("--force starts afresh, so there is nothing to --redraw. Use one.")
    plan = request.plan
    seed = _drawn_seed(folder) if plan.seed is None else str(plan.seed)
    return ManifestHeader(
        FORMAT,
        __version__,
        request.name,
        seed,
        planned_settings(plan, request.kind, None),
        request.selection,
        plan_slots(plan, open_bank(request.own_banks), seed),
        occasion=request.occasion,
    )


def _next_header(request: BuildRequest, folder: Folder, earlier: Manifest) -> ManifestHeader:
    before = earlier.header
    return replace(
        before,
        mlgen=__version__,
        design=planned_settings(request.plan, request.kind, _kept_design(request, before)),
        request=_selection(request, before),
        slots=_redrawn_once(folder, _slots(request, earlier), request.redraw),
    )


def _drawn_seed(folder: Folder) -> str:
    """That of a run that has just stopped, so that its work can be used, or else a new one."""
    note = folder.note("seed")
    if not is_recent(note):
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


def _kept_design(request: BuildRequest, before: ManifestHeader) -> PageSettings | None:
    """A file is the whole truth; flags change only what they name."""
    if request.file:
        return None
    minutes = before.request.get("minutes")
    is_stale = before.design.duration == f"{minutes} minutes" and "minutes" not in _selection(
        request, before
    )
    return replace(before.design, duration="") if is_stale else before.design


def _selection(request: BuildRequest, before: ManifestHeader) -> Json:
    """Flags that name no exercises adjust the earlier selection."""
    asked = request.selection
    if asked.keys() & {"topics", "families", "exercise", "section"}:
        return asked
    lengths = {"count", "minutes"} if asked.keys() & {"count", "minutes"} else set()
    return {key: value for key, value in before.request.items() if key not in lengths} | asked


def _slots(request: BuildRequest, earlier: Manifest) -> list[Slot]:
    before = earlier.header
    selection = _selection(request, before)
    if selection == before.request:
        return before.slots
    # An exercise that returns after a redraw and a removal must not go back to its first numbers.
    history = [slot for paper in earlier.superseded for slot in paper.header.slots]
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
