"""WeBWorK's class lists, which have fixed columns and no headings."""

from mlgen.spreadsheets import Row

_HEADINGS = [
    *("Student ID", "Last name", "First name", "Status", "Comment", "Section", "Recitation"),
    *("Email", "Login", "Password", "Role"),
]
_STATUS, _LOGIN, _PERMISSION = map(_HEADINGS.index, ("Status", "Login", "Role"))
_DROPPED = ("d", "drop", "withdraw")
_STAFF = {"p": "proctor", "proctor": "proctor", "o": "observer", "observer": "observer"}
_STATUSES = ("c", "current", "enrolled", "a", "audit", *_DROPPED, *_STAFF)
_ROLES = {
    "-5": "guest",
    "2": "proctor",
    "3": "proctor",
    "5": "TA",
    "10": "professor",
    "20": "admin",
}


def headed_if_webwork(rows: list[Row]) -> list[Row]:
    """A class list gets headings, and words for its codes. Any other table stays as it is."""
    people = [row for row in rows if not row.cells[0].startswith("#")]
    statuses = [row.cell(_STATUS).lower() for row in people]
    is_class_list = any(statuses) and all(
        status in ("", *_STATUSES) and row.cell(_LOGIN) and "@" not in "".join(row.cells[:3])
        for row, status in zip(people, statuses, strict=True)
    )
    return [Row(0, _HEADINGS), *map(_in_words, people)] if is_class_list else rows


def _in_words(row: Row) -> Row:
    cells = [row.cell(at) for at in range(len(_HEADINGS))]
    status = cells[_STATUS].lower()
    cells[_STATUS] = "dropped" if status in _DROPPED else ""
    cells[_PERMISSION] = _STAFF.get(status) or _ROLES.get(cells[_PERMISSION], "")
    return Row(row.number, cells)
