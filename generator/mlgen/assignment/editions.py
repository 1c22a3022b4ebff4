"""Which state of its question file, wording or pool each exercise has, and what is out of date."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from mlgen.assignment.request import BuildRequest
from mlgen.families.bank import Bank
from mlgen.model.manifest import ManifestHeader
from mlgen.model.paper import Slot
from mlgen.planning.question_files import unpicked_files
from mlgen.questions.mending import edition_of, is_built_in, is_edited
from mlgen.questions.registry import kind_named, kind_of
from mlgen.support.errors import MlgenError


def with_editions(
    request: BuildRequest, header: ManifestHeader, before: Sequence[Slot], bank: Bank
) -> ManifestHeader:
    """A new exercise has today's, and with --update so has one that the instructor has edited."""
    issued, slots = {slot.draw: slot for slot in before}, []
    for slot in header.slots:
        edition = kind_of(slot).edition(slot, bank)
        added = edition_of(bank.questions[slot.add], is_own=True) if slot.add else ""
        if earlier := issued.get(slot.draw):
            if not request.options.update:
                _refuse_edited_files(request, header, bank, earlier)
            is_applied = request.options.update and is_edited(earlier.edition, edition)
            edition = edition if is_applied else earlier.edition
        slots.append(replace(slot, edition=edition, add_edition=added))
    used = {name: bank.questions[name] for name in _files_of(slots, bank)}
    return replace(header, slots=slots, questions=header.questions | used)


def changes_choice_of_files(request: BuildRequest, header: ManifestHeader, bank: Bank) -> bool:
    """Whether the same plan may now give other exercises or points."""
    used = _files_of(header.slots, bank)
    is_rescaled = request.plan.total_points and any(
        bank.questions[name] != header.questions[name] for name in used
    )
    return bool(is_rescaled or _gone(request, used) or _not_set(request, used))


def refuse_other_wordings(header: ManifestHeader, bank: Bank, folder: Path) -> None:
    """For papers that are made from the manifest in `folder`, and must be worded as its are."""
    for slot in header.slots:
        bank.refuse_lacking(slot.family)
        today = kind_of(slot).edition(slot, bank)
        if slot.edition and is_built_in(today) and not is_built_in(slot.edition):
            raise MlgenError(f"{folder} has your own wording of {slot.family}. Add its --bank.")


def edited_wordings(header: ManifestHeader, bank: Bank) -> list[str]:
    slots = (slot for slot in header.slots if slot.edition)
    edited = (x.family for x in slots if is_edited(x.edition, kind_of(x).edition(x, bank)))
    return list(dict.fromkeys(edited))


def edition_notices(request: BuildRequest, header: ManifestHeader, bank: Bank) -> Iterator[str]:
    for slot in (slot for slot in header.slots if slot.edition):
        today = kind_of(slot).edition(slot, bank)
        if is_edited(slot.edition, today):
            yield (
                f"The wording of {slot.family} has changed since these papers were made. "
                "To apply it and keep everyone's numbers, add --update."
            )
        elif is_built_in(today) and not is_built_in(slot.edition):
            yield (
                f"These papers keep your own wording of {slot.family}. Without its --bank, a new "
                "or changed paper gets the built-in one."
            )
    used = _files_of(header.slots, bank)
    for name in _gone(request, used):
        yield f"{name} is gone, so the copy in the manifest is used."
    for name in _not_set(request, used):
        yield f"{name} is not on these papers. To add it, add --update."
    used = [name for name in used if name not in bank.derivations]
    if used and request.options.update and not request.plan.choices:
        yield f"To apply an edit to {used[0]} or another question file, name the exam file too."
    for choice in request.plan.choices:
        if choice.has_own_words and kind_named(request.plan.format_for(choice)).is_one_line:
            yield (
                f"{choice.family or 'A family'} is asked in one line here, so your story, "
                "prompts and added parts are left out."
            )


def _refuse_edited_files(
    request: BuildRequest, header: ManifestHeader, bank: Bank, slot: Slot
) -> None:
    for name in _files_of([slot], bank):
        if bank.questions[name] != header.questions.get(name):
            raise MlgenError(
                f"{name} has changed since the papers in {request.folder} were made. Add "
                "--update to apply the change, which keeps everyone's numbers."
            )


def _files_of(slots: Sequence[Slot], bank: Bank) -> list[str]:
    return [name for slot in slots for name in (slot.family, slot.add) if name in bank.questions]


def _gone(request: BuildRequest, used: Sequence[str]) -> list[str]:
    return [name for name in used if request.plan.choices and name not in request.bank.questions]


def _not_set(request: BuildRequest, used: Sequence[str]) -> list[str]:
    return [name for name in unpicked_files(request.plan, request.bank) if name not in used]
