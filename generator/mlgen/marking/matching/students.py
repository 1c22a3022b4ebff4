"""Who sent each submission, going by its ids, accounts and name."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from itertools import combinations, groupby

from mlgen.marking.matching.claims import Claim
from mlgen.model.paper import Student
from mlgen.roster.directory import Directory, id_key, is_rounded, may_have_lost_digits
from mlgen.roster.full_names import names_agree, spelling

# Shorter ids, such as roll numbers, differ in length as a matter of course.
_FIXED_WIDTH = 5


def identify(claims: Sequence[Claim], directory: Directory) -> None:
    for _, group in groupby(claims, lambda each: (id(each.batch), each.submission.sheet)):
        sheet = list(group)
        _choose_ids(sheet, directory)
        keeps_zeros = any(claim.typed_id.startswith("0") for claim in sheet)
        for claim in sheet if directory.students else ():
            _find_on_roster(claim, directory, keeps_zeros)
    if not directory.students:
        _take_as_typed([claim for claim in claims if claim.typed_id])


def are_alike(one: str, other: str) -> bool:
    """Whether two names may be one person's. An empty name is like any."""
    in_order = (" ".join(sorted(spelling(name))) for name in (one, other))
    return names_agree(one, other) or _is_typo(*in_order)


def _is_typo(one: str, other: str) -> bool:
    matched = sum(block.size for block in SequenceMatcher(None, one, other).get_matching_blocks())
    return matched >= max(len(one), len(other), 4) - 1


def is_mistyped(one: str, other: str) -> bool:
    return _is_typo(id_key(one), id_key(other))


def email_of(claim: Claim) -> str:
    return next((each.casefold() for each in claim.submission.accounts if "@" in each), "")


def _choose_ids(sheet: Sequence[Claim], directory: Directory) -> None:
    """Of several columns of ids, the one that knows most of the class."""
    columns = list(zip(*(claim.submission.ids for claim in sheet), strict=True))
    known = [
        (sum(bool(directory.candidates(cell)) for cell in column), any(column))
        for column in columns
    ]
    for claim in sheet:
        submission = claim.submission
        claim.typed_id = submission.ids[known.index(max(known))] if known else ""
        if claim.decision and claim.decision.student:
            claim.typed_id = claim.decision.student
        elif not (claim.typed_id or (columns and not directory.students)):
            claim.typed_id = next(filter(None, submission.accounts), "")


def _find_on_roster(claim: Claim, directory: Directory, keeps_zeros: bool) -> None:
    typed, submission = claim.typed_id, claim.submission
    if claim.decision:
        claim.student = directory.students.get(typed) or directory.find(typed)
        return
    candidates = directory.candidates(typed)
    by_id = directory.find(typed)
    if keeps_zeros and not may_have_lost_digits(typed):
        by_id = directory.students.get(typed, by_id)
    named = directory.named(submission.name)
    claim.candidates = candidates + named
    by_name = [each for each in named if each in candidates] or named
    if account := next(filter(None, submission.accounts), ""):
        claim.student = next(filter(None, map(directory.find, submission.accounts)), None)
    if claim.student:
        if candidates and claim.student not in candidates:
            claim.doubt(
                f"it came from {account}, who is {claim.student.id}, but gives the id {typed}"
            )
    elif len(by_name) == 1 and (by_name[0] in candidates or not typed):
        claim.student = by_name[0]
    elif len(by_name) == 1 and not (
        by_id and by_id.name and are_alike(by_id.name, submission.name)
    ):
        claim.student = by_name[0]
        claim.doubt(f"the name is that of {by_name[0].id}, but the id is {typed}")
    elif by_id or len(candidates) == 1:
        claim.student = by_id or candidates[0]
        if by_id is None:
            claim.doubt(_damage(typed))
    elif candidates:
        listed = " or ".join(each.id for each in candidates[:4])
        listed += " and so on" if candidates[4:] else ""
        cause = _damage(typed) if may_have_lost_digits(typed) else f"{typed} may have lost zeros"
        claim.doubt(f"{cause}: it could be {listed}")


def _damage(typed: str) -> str:
    return f"a spreadsheet has cut the id to {typed}"


def _take_as_typed(claims: Sequence[Claim]) -> None:
    """With no roster, only the other rows can show that an id is wrong."""
    long = [claim.typed_id for claim in claims if len(id_key(claim.typed_id)) > 15]
    are_cut = all(map(may_have_lost_digits, long))
    spellings: defaultdict[str, list[Claim]] = defaultdict(list)
    for claim in claims:
        typed = claim.typed_id
        if is_rounded(typed):
            claim.doubts.append(_damage(typed))
        elif are_cut and may_have_lost_digits(typed) and not claim.decision:
            claim.doubt(f"a spreadsheet keeps 15 digits, so the id {typed} may have lost its last")
        else:
            spellings[id_key(typed)].append(claim)
    for key, group in spellings.items():
        _name_students(key, group)
    found = [claim for claim in claims if claim.student]
    _doubt_odd_shapes(found)
    _doubt_second_ids(found)


def _name_students(key: str, group: Sequence[Claim]) -> None:
    """`123` and `00123` are one student if they give one name or email, and else may be two."""

    def written(claim: Claim) -> str:
        typed = claim.typed_id.lstrip("#'")
        is_plain = typed.isascii() and typed.isdecimal()
        return key if key.isdecimal() and not is_plain else typed

    for claim in group:
        alike = [
            each
            for each in group
            if written(each).casefold() == written(claim).casefold() or _is_one_sender(claim, each)
        ]
        name = next(filter(None, (each.submission.name for each in alike)), None)
        accounts = {"email": email} if (email := email_of(claim)) else {}
        claim.student = Student(max(map(written, alike), key=len), name, accounts)
        for other in (each for each in group if each not in alike):
            if are_alike(claim.submission.name, other.submission.name):
                claim.doubt(f"{other.submission.place} has the id {other.typed_id}, which is alike")


def _is_one_sender(one: Claim, other: Claim) -> bool:
    words = spelling(one.submission.name)
    is_same_name = bool(words) and words == spelling(other.submission.name)
    return is_same_name or email_of(one) == email_of(other) != ""


def _doubt_odd_shapes(claims: Sequence[Claim]) -> None:
    ids = {claim: claim.student.id for claim in claims if claim.student}
    shapes = {each: re.sub(r"[^\W\d]", "a", re.sub(r"\d", "0", each)) for each in ids.values()}
    counts = Counter(shapes.values())
    usual = max(counts, key=lambda shape: (counts[shape], len(shape)), default="")
    if usual.count("0") < _FIXED_WIDTH or counts[usual] < len(shapes) / 3:
        return
    example = next(each for each, shape in shapes.items() if shape == usual)
    for claim, shape in ((claim, shapes[each]) for claim, each in ids.items()):
        # A class may have ids of two shapes, such as those of two years.
        if shape != usual and (counts[shape] <= 2 or (shape.isdecimal() and shape in usual)):
            claim.doubt(f"the id is unlike most, such as {example}")


def _doubt_second_ids(claims: Sequence[Claim]) -> None:
    senders: defaultdict[Collection[str], dict[str, list[Claim]]] = defaultdict(dict)
    for claim in claims:
        assert claim.student is not None
        for sender in filter(None, (email_of(claim), spelling(claim.submission.name))):
            senders[sender].setdefault(claim.student.id, []).append(claim)
    for sender, by_id in senders.items():
        for one, other in combinations(list(by_id)[:20], 2):
            if isinstance(sender, str) or is_mistyped(one, other):
                for claim in (*by_id[one], *by_id[other]):
                    claim.doubt(f"one person seems to have used both the ids {one} and {other}")
