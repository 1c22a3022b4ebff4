"""A new roster with what the earlier one knew: true ids, former ids and accounts."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from mlgen.model.paper import Student
from mlgen.roster.directory import Directory, id_key, may_have_lost_digits
from mlgen.roster.full_names import names_agree
from mlgen.roster.ids import ACCOUNTS, has_made_id
from mlgen.roster.same_student import Pairing
from mlgen.support.errors import MlgenError


def recognised(
    new: Sequence[Student], earlier: Sequence[Student], dropped: Sequence[Student] = ()
) -> list[Student]:
    """The new roster, with true ids, former ids and accounts carried over from the earlier one.

    `dropped` had left before. Where it is unclear who is who, this raises MlgenError.
    """
    return [student for student, _ in with_earlier_selves(new, earlier, dropped)]


def with_earlier_selves(
    new: Sequence[Student], earlier: Sequence[Student], dropped: Sequence[Student] = ()
) -> list[tuple[Student, Student | None]]:
    """Each of `recognised`, and who they were."""
    was = Pairing(new, earlier, dropped).was
    width = _width_before_zeros_were_lost(new, was)
    students = [
        _carried_over(each, was[each.id])
        if each.id in was
        else replace(each, id=each.id.zfill(width) if each.id.isdecimal() else each.id)
        for each in new
    ]
    holders = Counter(each.id.casefold() for each in students)
    gone = {each.id for each in (*earlier, *dropped)} - {each.id for each in was.values()}
    holders.update(each.casefold() for each in gone)
    if shared := [each for each in students if holders[each.id.casefold()] > 1]:
        raise MlgenError(
            f"{shared[0].name or shared[0].id} would have the id of another paper. "
            "Correct the id in the roster."
        )
    in_use = {each.id for each in students}
    return [
        (replace(now, former_ids=tuple(i for i in now.former_ids if i not in in_use)), was.get(key))
        for now, key in zip(students, (each.id for each in new), strict=True)
    ]


def _carried_over(now: Student, before: Student) -> Student:
    is_damaged = _lost_zeros(now.id, before.id) or (
        may_have_lost_digits(now.id) and before in Directory([before]).candidates(now.id)
    )
    # Uploads know a made id by its fitting the name, so it follows a new spelling.
    is_outdated = has_made_id(before) and not has_made_id(replace(now, id=before.id))
    identity = before.id if is_damaged or (has_made_id(now) and not is_outdated) else now.id
    former = dict.fromkeys((*before.former_ids, before.id, *now.former_ids))
    accounts = dict(now.accounts)
    for kind in ACCOUNTS if names_agree(now.name, before.name) else ():
        kept = before.accounts.get(kind)
        if kept and (kind not in accounts or _lost_zeros(accounts[kind], kept)):
            accounts[kind] = kept
    others = tuple(each for each in former if each.casefold() != identity.casefold())
    return replace(now, id=identity, accounts=accounts, former_ids=others)


def _width_before_zeros_were_lost(new: Sequence[Student], was: dict[str, Student]) -> int:
    """If this roster has lost the zeros of ids that all had one length, so have its newcomers."""
    widths = {len(each.id) for each in was.values() if each.id.isdecimal()}
    has_lost = any(_lost_zeros(key, before.id) for key, before in was.items())
    has_zeros = any(each.id.startswith("0") for each in new)
    return widths.pop() if has_lost and not has_zeros and len(widths) == 1 else 0


def _lost_zeros(now: str, before: str) -> bool:
    return (
        now != before
        and before.isdecimal()
        and id_key(now) == id_key(before)
        and (not now.isdecimal() or len(now) < len(before))
    )
