"""Rows of a roster that are not students: titles, totals, staff, test users and those who left."""

import re
from textwrap import shorten

from mlgen.model.paper import Student
from mlgen.roster.columns import Columns
from mlgen.roster.full_names import spelling
from mlgen.roster.headings import heading_key, phrases
from mlgen.roster.ids import identifier
from mlgen.spreadsheets import Row

_COUNT = re.compile(r"(:.*|[\W\d]+(students|rows|records)?)$", re.IGNORECASE)
# Words for a total that are people's names too.
_ALSO_NAMES = {"sum", "mean", "date", "count", "data", "suma", "soma", "medel", "media", "fecha"}
_HAS_LEFT = re.compile("drop(ped)?|withdrawn?|withdrew", re.IGNORECASE)
# In every language, Canvas gives its test student a digest for a login.
_DIGEST = re.compile("[0-9a-f]{40}")


def why_no_student(row: Row, found: Student, columns: Columns, is_first: bool) -> str:
    """Empty for a student. `found` may have no id; `is_first` says that no student is above."""
    filled = [cell for cell in row.cells if cell]
    text, who = repr(shorten(", ".join(filled), 60, placeholder="…")), found.name or found.id
    if row.number < columns.header.number:
        return f"above the headings: {text}"
    if filled == [cell for cell in columns.header.cells if cell]:
        return "the headings again"
    if not any(map(str.isalnum, who + found.id)):
        return f"no id or name: {text}"
    if _is_test_user(row, found, columns):
        return "Canvas's test student" if columns.platform == "canvas" else f"{who} is a test user"
    if heading_key(role := row.cell(columns.role)) in phrases("staff"):
        return f"{who} has the role {role}"
    if has_left(row, columns):
        return f"{who} has the status {row.cell(columns.status)}"
    # "Points Possible", in whatever language, is Canvas's row with no id above the students.
    is_points = columns.platform == "canvas" and is_first and not (found.id or "," in row.cells[0])
    if (
        (is_points and columns.ids)
        or _is_remark(filled, found, columns)
        or _is_summary(row, found, columns)
    ):
        return f"not a student: {text}"
    return ""


def has_left(row: Row, columns: Columns) -> bool:
    return bool(_HAS_LEFT.fullmatch(row.cell(columns.status)))


def _is_test_user(row: Row, found: Student, columns: Columns) -> bool:
    name, login = (found.name or "").casefold(), found.accounts.get("login", "")
    if "_previewuser" in name + login.casefold():  # Blackboard's
        return True
    has_number = any(identifier(row.cell(column)) for column in columns.numbers)
    if columns.platform == "canvas" and _DIGEST.fullmatch(login):
        return not has_number
    # Brightspace's are named to sort last: ZZDemo ZZStudent.
    words = spelling(re.sub(r"\b(zz+|d2l\b)|\d", "", name))
    is_named_so = any(words == spelling(each) for each in phrases("test_user").values())
    # A list typed by hand may try mlgen out on a "Test Student".
    is_exported = bool(login) or columns.platform == "canvas"
    return is_named_so and (columns.platform == "brightspace" or (is_exported and not has_number))


def _is_remark(filled: list[str], found: Student, columns: Columns) -> bool:
    if filled[0].startswith("# "):
        return len(filled) == 1
    # GitHub Classroom's identifiers may be names, and are all that an unlinked student has.
    is_sentence = bool(re.search(r"[^\W\d].* | [^\W\d]", found.id)) and columns.platform != "github"
    return len(filled) == 1 and bool(columns.names) and is_sentence


def _is_summary(row: Row, found: Student, columns: Columns) -> bool:
    label = found.id or found.name or ""
    if found.id and any(map(str.isalpha, found.name or "")) and ":" not in label:
        return False
    key = heading_key(_COUNT.sub("", label))
    if key in _ALSO_NAMES and label.isalpha():
        return any(re.search(r"\d", cell) for cell in row.cells) and not found.accounts
    return key in phrases("summary")
