"""Ids for students of whom the roster gives only a name."""

import hashlib

from mlgen.model.paper import Student

# No 0, 1, I, L or O, which are misread.
_ID_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def id_from_name(name: str) -> str:
    number = int.from_bytes(hashlib.sha256(name.casefold().encode()).digest())
    base = len(_ID_LETTERS)
    return "S" + "".join(_ID_LETTERS[number // base**place % base] for place in range(7))


def has_made_id(student: Student) -> bool:
    """A namesake's has a number after it: "-2"."""
    return student.id.partition("-")[0] == id_from_name(student.name or "")
