"""Who on a new roster is who on an earlier one, when their ids need not be the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from typing import NoReturn

from mlgen.model.paper import Student
from mlgen.roster.directory import Directory, id_key, may_have_lost_digits
from mlgen.roster.full_names import names_agree, spelling
from mlgen.roster.ids import ACCOUNTS, accounts_differ, has_made_id, label, own_accounts
from mlgen.support.errors import MlgenError

_SAY_WHO = "add a column headed 'Former id' to the roster, and give"
HAVE_BOTH = "build once with both on the roster"


class Pairing:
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
        self._has_new_kind_of_id = {*map(id_key, by_id)}.isdisjoint(map(id_key, self._now.students))
        self._pair(lambda now: self._by_name(now, self._before.named(now.name)))
        self._pair_similar_names([each for each in earlier if has_made_id(each)])
        self._refuse_lost_namesakes(earlier)

    def _pair(self, candidates: Callable[[Student], Iterable[Student]]) -> None:
        claims: defaultdict[str, list[Student]] = defaultdict(list)
        for now in (each for each in self._new if each.id not in self.was):
            free = {each.id: each for each in candidates(now) if each.id not in self._taken}
            found = [each for each in free.values() if each.id not in self._dropped]
            if len(found) > 1:
                raise MlgenError(
                    f"{label(now)} could be {label(found[0])} or {label(found[1])} of the earlier "
                    f"roster. To say which, {_SAY_WHO} the earlier id."
                )
            if found or len(free) == 1:
                claims[(found or [*free.values()])[0].id].append(now)
        for key, (now, *others) in claims.items():
            before = self._before.students[key]
            if others:
                raise MlgenError(
                    f"{label(before)} of the earlier roster could be {label(now)} or "
                    f"{label(others[0])}. To say which, {_SAY_WHO} {key} in that student's row."
                )
            self.was[now.id] = before
            self._taken.add(key)

    def _stated(self, now: Student, by_id: dict[str, Student]) -> list[Student]:
        """The roster's own word, in its Former id column."""
        same = by_id.get(now.id.casefold()) if now.former_ids and not has_made_id(now) else None
        if same and spelling(same.name) == spelling(now.name) and not accounts_differ(same, now):
            return [same]  # an earlier build has made the change
        exact = [by_id[key] for each in now.former_ids if (key := each.casefold()) in by_id]
        return exact or [one for each in now.former_ids for one in self._before.candidates(each)]

    def _if_same_person(self, now: Student, before: Student | None) -> list[Student]:
        if before is None or before.id in self._taken or before.id in now.former_ids:
            return []
        has_moved = accounts_differ(now, before) and any(
            each.id != before.id for each in self._by_account(now)
        )
        if now.name and before.name and spelling(now.name) != spelling(before.name):
            others = self._before.named(now.name)
            swapped = any(not self._now.named(each.name)[1:] for each in others) or any(
                each.id not in self._before.students for each in self._now.named(before.name)
            )
            unlike = not spelling(now.name) & spelling(before.name)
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
        accounts = (now.accounts.get(kind, "") for kind in ("email", "login", "platform_id"))
        found = [each for one in (now.id, *accounts) for each in self._before.candidates(one)]
        return [
            each
            for each in found
            if (id_key(each.id) == id_key(now.id) and self._if_same_person(now, each))
            or (names_agree(now.name, each.name) and not accounts_differ(now, each))
        ]

    def _by_name(self, now: Student, named: Iterable[Student]) -> list[Student]:
        found = []
        for before in (each for each in named if each.id not in self._taken):
            has_no_number = lacks_number(now) or lacks_number(before)
            if accounts_differ(now, before):
                if not has_no_number:
                    continue
            elif has_no_number or self._has_new_kind_of_id:
                found.append(before)
                continue
            if before.id not in self._dropped:
                refuse_one_or_two(before, now)
        return found

    def _pair_similar_names(self, named_only: list[Student]) -> None:
        """Ana Bell of a plain list is Ana Maria Bell, if nobody else can be. Anna Bell may be."""
        left = [(each, spelling(each.name)) for each in named_only if each.id not in self._taken]

        def similar(now: Student) -> list[Student]:
            words = spelling(now.name)
            return [each for each, own in left if own & words and each.id not in self._taken]

        def agreeing(now: Student) -> list[Student]:
            return self._by_name(now, (e for e in similar(now) if names_agree(e.name, now.name)))

        self._pair(agreeing)
        for now in (each for each in self._new if each.id not in self.was):
            for before in (each for each in similar(now) if _may_be_misspelt(each, now)):
                refuse_one_or_two(before, now)

    def _refuse_lost_namesakes(self, earlier: Sequence[Student]) -> None:
        """Only their order tells namesakes without ids apart, so nothing says who has left."""
        for gone in (each for each in earlier if each.id not in self._taken):
            for now in self._now.named(gone.name) if has_made_id(gone) else ():
                if has_made_id(now) and not now.former_ids and now.id in self.was:
                    raise MlgenError(
                        f"The earlier roster had more students named {gone.name}, with no ids, so "
                        f"it is unclear who has left. To say who stays, {_SAY_WHO} the id on "
                        f"their paper, such as {now.id} or {gone.id}."
                    )


def refuse_one_or_two(before: Student, now: Student) -> NoReturn:
    raise MlgenError(
        f"{label(before)} has left the roster and {label(now)} has joined it. If they are one "
        f"student, {_SAY_WHO} {before.id} in that row. If they are two, {HAVE_BOTH}."
    )


def _may_be_misspelt(before: Student, now: Student) -> bool:
    one, other = ((each.name or "").casefold() for each in (before, now))
    return not any(map(str.isdigit, one)) and SequenceMatcher(None, one, other).ratio() > 0.85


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


def lacks_number(student: Student) -> bool:
    """Whether the id only stands in for a student number."""
    is_account = student.id in student.accounts.values() or "@" in student.id
    return is_account or has_made_id(student) or may_have_lost_digits(student.id)


def _person(student: Student) -> str:
    account = next((student.accounts[kind] for kind in ACCOUNTS if kind in student.accounts), "")
    return f"{student.name or ''} ({account})".strip() if account else student.name or student.id
