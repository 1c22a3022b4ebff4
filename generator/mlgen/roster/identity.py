"""What tells one student from another: ids as spreadsheets leave them, and accounts."""

import hashlib
import re

from mlgen.papers import Student
from mlgen.roster.directory import id_key

# The accounts that belong to one person.
ACCOUNTS = ("login", "email", "canvas_id")
# No 0, 1, I, L or O, which are misread.
_ID_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_MADE_LENGTH = 7


def made_id(name: str) -> str:
    """From the name alone, so that no other row can change it."""
    number = int.from_bytes(hashlib.sha256(name.casefold().encode()).digest())
    base = len(_ID_LETTERS)
    return "S" + "".join(_ID_LETTERS[number // base**place % base] for place in range(_MADE_LENGTH))


def is_made_id(identity: str) -> bool:
    # A university's own S2345678 has the same shape, but no second letter.
    return bool(re.fullmatch(rf"S(?=\d*[A-Z])[{_ID_LETTERS}]{{{_MADE_LENGTH}}}(-\d+)?", identity))


def own_accounts(student: Student) -> set[tuple[str, str]]:
    return {(kind, id_key(student.accounts[kind])) for kind in ACCOUNTS if kind in student.accounts}


def accounts_differ(one: Student, other: Student) -> bool:
    """Whether both have some kind of account, and none is the same."""
    in_common = one.accounts.keys() & other.accounts.keys() & set(ACCOUNTS)
    return bool(in_common) and not own_accounts(one) & own_accounts(other)
