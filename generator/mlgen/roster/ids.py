"""What tells one student from another: ids, as given or made from a name, and accounts."""

import hashlib
import re
from collections.abc import Sequence

from mlgen.model.paper import Student
from mlgen.roster.directory import id_key, may_have_lost_digits
from mlgen.support.errors import MlgenError

# The accounts that belong to one person.
ACCOUNTS = ("login", "email", "canvas_id")
# No 0, 1, I, L or O, which are misread.
_ID_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_NO_VALUE = re.compile(r"[-–—?_.]*|#?N/A|n/a|NA|NULL|null|None|NaN|nan")
_SCIENTIFIC = r"\d([.,]\d+[Ee]\+?|[Ee]\+)\d+"
_GROUPED = r"\d{1,3}(,\d{3})+"
_DATE = r"(19|20)\d\d[-/]\d\d?[-/]\d\d?|\d\d?[-/]\d\d?[-/](19|20)\d\d"


def label(student: Student) -> str:
    return f"{student.name} ({student.id})" if student.name else student.id


def id_from_name(name: str) -> str:
    number = int.from_bytes(hashlib.sha256(name.casefold().encode()).digest())
    base = len(_ID_LETTERS)
    return "S" + "".join(_ID_LETTERS[number // base**place % base] for place in range(7))


def has_made_id(student: Student) -> bool:
    """A namesake's has a number after it: "-2"."""
    return student.id.partition("-")[0] == id_from_name(student.name or "")


def own_accounts(student: Student) -> set[tuple[str, str]]:
    return {(kind, id_key(student.accounts[kind])) for kind in ACCOUNTS if kind in student.accounts}


def accounts_differ(one: Student, other: Student) -> bool:
    """Whether both have some kind of account, and none is the same."""
    in_common = one.accounts.keys() & other.accounts.keys() & set(ACCOUNTS)
    return bool(in_common) and not own_accounts(one) & own_accounts(other)


def looks_like_id(cell: str) -> bool:
    shapes = rf"[^@\s]+@[^@\s]+|[#']?(?=.*\d)\w[\w/-]{{2,}}|\d{{3,}}\.0|{_GROUPED}|{_SCIENTIFIC}"
    return bool(re.fullmatch(shapes, cell[:200])) and not re.fullmatch(_DATE, cell)


def identifier(cell: str) -> str:
    """Without Brightspace's #, the apostrophe that keeps zeros, or a number's .0 and commas."""
    if _NO_VALUE.fullmatch(cell):
        return ""
    text = re.sub(r"^(\d+)[.,]00?$", r"\1", cell if is_destroyed(cell) else cell.lstrip("#'"))
    return text.replace(",", "") if re.fullmatch(_GROUPED, text) else text


def is_destroyed(cell: str) -> bool:
    """Whether a spreadsheet has left too little of an id to tell whose it is."""
    return bool(re.fullmatch(rf"{_SCIENTIFIC}|#{{3,}}|#[A-Z/0]+[!?]", cell))


def refuse_damaged_ids(cells: Sequence[tuple[int, str]]) -> None:
    """`cells` has each student's row and id, as the file has it."""
    advice = "Export the roster again, or format the column as text and paste the ids in again."
    for row, cell in cells:
        if is_destroyed(cell):
            raise MlgenError(f"a spreadsheet has cut the id in row {row} to {cell}. {advice}")
    # One true id in ten ends in a zero, but a spreadsheet treats the whole column alike.
    long = [(row, cell) for row, cell in cells if re.fullmatch(r"'?\d{16,}(\.0)?", cell)]
    if long and all(cell[0] not in "'0" and may_have_lost_digits(cell) for _, cell in long):
        raise MlgenError(
            f"a spreadsheet keeps 15 digits, and seems to have turned the end of the id in row "
            f"{long[0][0]} ({long[0][1]}) into zeros. {advice} If the id is right, put ' before it."
        )
