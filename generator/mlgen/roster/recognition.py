"""Who on a new roster is who on an earlier one, when their ids need not be the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from msgspec.structs import replace

from mlgen.errors import MlgenError
from mlgen.papers import Student
from mlgen.roster.directory import Directory, id_key, may_have_lost_digits, name_words
from mlgen.roster.identity import ACCOUNTS, accounts_differ, is_made_id, own_accounts

_SAY_WHO = "add a column headed 'Former id' to the roster, and give"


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
    was = _Pairing(new, earlier, dropped).was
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
            f"{_who(shared[0])} would have the id of another paper. Correct the id in the roster."
        )
    in_use = {each.id for each in students}
    return [
        (replace(now, former_ids=tuple(i for i in now.former_ids if i not in in_use)), was.get(key))
        for now, key in zip(students, (each.id for each in new), strict=True)
    ]


class _Pairing:
    """Takes the surest evidence first. `was` has the earlier student for each new id."""

    def __init__(
        self, new: Sequence[Student], earlier: Sequence[Student], dropped: Sequence[Student]
    ) -> None:
        self.was: dict[str, Student] = {}
        self._new, self._taken = new, set[str]()
        self._now, self._before = Directory(new), Directory([*earlier, *dropped])
        self._dropped = {each.id for each in dropped}
        self._account_owner = _account_owners(earlier, new)
        by_id = {each.id.casefold(): each for each in (*dropped, *earlier)}

        self._pair(lambda now: self._stated(now, by_id))
        self._pair(lambda now: self._if_same_person(now, by_id.get(now.id.casefold())))
        self._pair(self._by_account)
        self._pair(self._by_respelt_id)
        self._has_new_kind_of_id = not any(each.id.casefold() in by_id for each in new)
        self._pair(lambda now: self._by_name(now, self._before.named(now.name or "")))
        self._pair_longer_names([each for each in earlier if is_made_id(each.id)])
        self._refuse_lost_namesakes(earlier)

    def _pair(self, candidates: Callable[[Student], Iterable[Student]]) -> None:
        claims: defaultdict[str, list[Student]] = defaultdict(list)
        for now in (each for each in self._new if each.id not in self.was):
            free = {each.id: each for each in candidates(now) if each.id not in self._taken}
            found = [each for each in free.values() if each.id not in self._dropped]
            if len(found) > 1:
                raise MlgenError(
                    f"{_who(now)} could be {_who(found[0])} or {_who(found[1])} of the earlier "
                    f"roster. To say which, {_SAY_WHO} the earlier id."
                )
            if found or len(free) == 1:
                claims[(found or [*free.values()])[0].id].append(now)
        for key, (now, *rivals) in claims.items():
            before = self._before.students[key]
            if rivals:
                raise MlgenError(
                    f"{_who(before)} of the earlier roster could be {_who(now)} or "
                    f"{_who(rivals[0])}. To say which, {_SAY_WHO} {key} in that student's row."
                )
            self.was[now.id] = before
            self._taken.add(key)

    def _stated(self, now: Student, by_id: dict[str, Student]) -> list[Student]:
        """The roster's own word, in its Former id column."""
        exact = [by_id[key] for each in now.former_ids if (key := each.casefold()) in by_id]
        return exact or [one for each in now.former_ids for one in self._before.candidates(each)]

    def _if_same_person(self, now: Student, before: Student | None) -> list[Student]:
        if before is None or before.id in self._taken or before.id in now.former_ids:
            return []
        has_moved = accounts_differ(now, before) and any(
            each.id != before.id for each in self._by_account(now)
        )
        if _words(now) and _words(before) and _words(now) != _words(before):
            others = [each for each in self._before.named(now.name or "") if each != before]
            swapped = any(not self._now.named(each.name or "")[1:] for each in others) or any(
                each.id not in self._before.students for each in self._now.named(before.name or "")
            )
            unlike = not _words(now) & _words(before)
            has_moved |= unlike and accounts_differ(now, before)
            has_moved |= swapped and before not in self._by_account(now)
        if has_moved:
            raise MlgenError(
                f"The id {before.id} belonged to {_person(before)}, and the roster now gives it to "
                f"{_person(now)}. Correct the roster. If it is right, {_SAY_WHO} each of these "
                "students the id that their paper had."
            )
        return [before]

    def _by_account(self, now: Student) -> list[Student]:
        owners = (self._account_owner.get(each) for each in own_accounts(now))
        return [each for each in owners if each]

    def _by_respelt_id(self, now: Student) -> list[Student]:
        """An id that lost or regained zeros or digits, or was once an account or a former id."""
        typed = [now.id, *(now.accounts.get(kind, "") for kind in ("email", "login"))]
        found = [each for one in typed for each in self._before.candidates(one)]
        return [
            each
            for each in found
            if (id_key(each.id) == id_key(now.id) and self._if_same_person(now, each))
            or (_names_agree(now, each) and not accounts_differ(now, each))
        ]

    def _by_name(self, now: Student, named: Iterable[Student]) -> list[Student]:
        found = []
        for before in (each for each in named if each.id not in self._taken):
            has_no_number = _lacks_number(now) or _lacks_number(before)
            if accounts_differ(now, before):
                if not has_no_number:
                    continue
            elif has_no_number or self._has_new_kind_of_id:
                found.append(before)
                continue
            if before.id not in self._dropped:
                raise MlgenError(
                    f"{_who(before)} has left the roster and {_who(now)} has joined it. If they "
                    f"are one student, {_SAY_WHO} {before.id} in that row. If they are two, build "
                    "once with both on the roster."
                )
        return found

    def _pair_longer_names(self, named_only: list[Student]) -> None:
        """Ana Bell of a plain list is Ana Maria Bell, if nobody else can be."""
        left = [(each, _words(each)) for each in named_only if each.id not in self._taken]

        def candidates(now: Student) -> list[Student]:
            words = _words(now)
            return self._by_name(now, (each for each, few in left if few and few < words))

        self._pair(candidates)

    def _refuse_lost_namesakes(self, earlier: Sequence[Student]) -> None:
        """Only their order tells namesakes without ids apart, so nothing says who has left."""
        for gone in (each for each in earlier if each.id not in self._taken):
            for now in self._now.named(gone.name or "") if is_made_id(gone.id) else ():
                if is_made_id(now.id) and not now.former_ids and now.id in self.was:
                    raise MlgenError(
                        f"The earlier roster had more students named {gone.name}, with no ids, so "
                        f"it is unclear who has left. To say who stays, {_SAY_WHO} the id on "
                        f"their paper, such as {now.id} or {gone.id}."
                    )


def _account_owners(
    earlier: Sequence[Student], new: Sequence[Student]
) -> dict[tuple[str, str], Student]:
    """An account that several students share, such as an office's email, tells nothing."""
    shared = {
        account
        for roster in (earlier, new)
        for account, count in Counter(a for each in roster for a in own_accounts(each)).items()
        if count > 1
    }
    return {account: each for each in earlier for account in own_accounts(each) - shared}


def _carried_over(now: Student, before: Student) -> Student:
    is_damaged = _lost_zeros(now.id, before.id) or (
        may_have_lost_digits(now.id) and before in Directory([before]).candidates(now.id)
    )
    identity = before.id if is_damaged or is_made_id(now.id) else now.id
    former = dict.fromkeys((*before.former_ids, before.id, *now.former_ids))
    accounts = dict(now.accounts)
    for kind in ACCOUNTS if _names_agree(now, before) else ():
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


def _lacks_number(student: Student) -> bool:
    """Whether the id only stands in for a student number."""
    is_account = student.id in student.accounts.values() or "@" in student.id
    return is_account or is_made_id(student.id) or may_have_lost_digits(student.id)


def _words(student: Student) -> frozenset[str]:
    return name_words(student.name or "")


def _names_agree(one: Student, other: Student) -> bool:
    return _words(one) <= _words(other) or _words(other) <= _words(one)


def _who(student: Student) -> str:
    return f"{student.name} ({student.id})" if student.name else student.id


def _person(student: Student) -> str:
    account = next((student.accounts[kind] for kind in ACCOUNTS if kind in student.accounts), "")
    return f"{student.name or ''} ({account})".strip() if account else student.name or student.id
