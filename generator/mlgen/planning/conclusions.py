"""Which exercises end with a conclusion, and why the others do not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from msgspec.structs import replace

from mlgen.families.bank import Bank
from mlgen.model.paper import Slot
from mlgen.planning.plan import Conclude
from mlgen.questions.conclusion.declared import conclusion_of
from mlgen.questions.registry import CONCLUSION_FILE, CONCLUSIONS, asks_for_results, kind_of
from mlgen.questions.worked import part_points
from mlgen.support.errors import MlgenError


def conclusion_form(asked: Conclude | None) -> str:
    """`choice`, `written`, or nothing."""
    if asked is True:
        return "choice"
    if asked and asked != "none" and asked not in CONCLUSIONS:
        raise MlgenError(f"There is no conclusion '{asked}'. Use choice, written or none.")
    return asked if asked and asked != "none" else ""


def concluding(slot: Slot, asked: Conclude | None, bank: Bank, is_named: bool = False) -> Slot:
    """One that can have no conclusion is refused if `is_named`, and else left as it is."""
    if not (form := conclusion_form(asked)):
        return slot
    if reason := _why_none(slot, bank):
        if is_named:
            raise MlgenError(f"{slot.family} has no conclusion, as {reason}. Leave out 'conclude'.")
        return slot
    listing = bank.find(slot.family)
    lost = [name for name in conclusion_of(listing).needs if name in slot.omit]
    if lost and asks_for_results(slot):
        letter = dict(zip(part_points(listing), ascii_lowercase, strict=False))[lost[0]]
        raise MlgenError(
            f"The conclusion of {slot.family} speaks of part ({letter}), which 'omit' leaves out. "
            "Keep that part, or give this exercise conclude = false."
        )
    return replace(slot, conclude=form)


def conclusion_notices(slots: Sequence[Slot], asked: Conclude | None, bank: Bank) -> Iterator[str]:
    lacking = defaultdict[str, list[str]](list)
    for slot in slots if conclusion_form(asked) else ():
        if not slot.conclude and (reason := _why_none(slot, bank)):
            lacking[reason].append(slot.family)
    for reason, names in lacking.items():
        yield f"No conclusion is added to {', '.join(dict.fromkeys(names))}, as {reason}."


def _why_none(slot: Slot, bank: Bank) -> str:
    kind = kind_of(slot)
    if kind.is_from_file:
        return "a question file is asked as it is written"
    if not kind.has_solver:
        return "a concept question has no result"
    if kind.is_one_line:
        return "a quick question has only one step"
    if slot.family in bank and bank.find(slot.family).metadata.has_data:
        return "an exercise with a data set draws its own"
    has_file = slot.family in bank and bank.find(slot.family).kind_file(CONCLUSION_FILE)
    return "" if has_file else f"a family needs a file {CONCLUSION_FILE} for one"
