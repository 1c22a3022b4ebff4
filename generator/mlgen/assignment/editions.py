"""Which state of its question file or wording each exercise has, and what a change does."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from mlgen.assignment.request import BuildRequest
from mlgen.families.bank import Bank
from mlgen.model.manifest import ManifestHeader
from mlgen.model.paper import Slot
from mlgen.questions.registry import kind_of
from mlgen.support.errors import MlgenError


def with_editions(
    request: BuildRequest, header: ManifestHeader, before: Sequence[Slot], bank: Bank
) -> ManifestHeader:
    """A new exercise has today's, and so has every one with --update."""
    issued = {} if request.options.update else {slot.draw: slot.edition for slot in before}
    slots = []
    for slot in header.slots:
        today = kind_of(slot).edition(slot, bank)
        if slot.family in bank.questions and issued.get(slot.draw, today) != today:
            raise MlgenError(
                f"{slot.family} has changed since the papers in {request.folder} were made. Add "
                "--update to apply the change, which keeps everyone's numbers."
            )
        slots.append(replace(slot, edition=issued.get(slot.draw, today or slot.edition)))
    used = {
        slot.family: bank.questions[slot.family] for slot in slots if slot.family in bank.questions
    }
    return replace(header, slots=slots, questions=header.questions | used)


def edition_notices(request: BuildRequest, header: ManifestHeader, bank: Bank) -> Iterator[str]:
    for slot in {slot.family: slot for slot in header.slots}.values():
        if slot.edition and kind_of(slot).edition(slot, bank) not in ("", slot.edition):
            yield (
                f"The wording of {slot.family} has changed since these papers were made. "
                "To apply it and keep everyone's numbers, add --update."
            )
    for name in gone_questions(request, header.slots, bank):
        yield f"{name} is gone, so the copy in the manifest is used."


def gone_questions(request: BuildRequest, slots: Sequence[Slot], bank: Bank) -> list[str]:
    names = [slot.family for slot in slots if slot.family in bank.questions]
    return [name for name in names if request.file and name not in request.bank.questions]
