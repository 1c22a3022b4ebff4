"""Which row of a roster holds its headings, in words that are known or not."""

import re

from mlgen.roster.headings import ID_MEANINGS, NAME_MEANINGS, heading_key, meaning_of
from mlgen.roster.ids import looks_like_id
from mlgen.spreadsheets import Row
from mlgen.support.errors import MlgenError

TITLE_ROWS = 30
NO_HEADER = Row(0, [])
# Headings that are people's names too, and so are headings only beside another.
_ALSO_NAMES = re.compile(
    "ad|adi|am|first|ho|ime|last|meno|nia|nim|nimi|niu|roll|rut|sid|ten|uin|성"
)
# Chinese, Japanese and Korean names have no space.
_UNSPACED = re.compile("[\u2e80-\ud7af]")


def heading_strength(row: Row) -> int:
    """How many kinds of id and name the row's cells are headings for."""
    found = {meaning_of(cell) for cell in row.cells} & {*ID_MEANINGS, *NAME_MEANINGS}
    # A student's own row may hold such words: "417, Sid, Okafor, Student".
    plain = {meaning_of(cell) for cell in row.cells if not _ALSO_NAMES.fullmatch(cell.casefold())}
    has_id = any(_is_number_or_email(cell) and looks_like_id(cell) for cell in row.cells)
    if has_id:
        return len(found) if len(found & plain) > 1 else 0
    return len(found) if len(found) > 1 else len(found & plain)


def find_header(rows: list[Row], asked: list[str]) -> Row:
    """`asked` are columns that the user named."""
    keys = {heading_key(each) for each in asked if not each.isdecimal()} - {""}

    def strength(row: Row) -> int:
        return heading_strength(row) + 2 * len(keys & set(map(heading_key, row.cells)))

    top = rows[:TITLE_ROWS]
    best, unknown = max(top, key=strength), _row_above_the_ids(top)
    # A title, such as "Students", may stand above headings in another language.
    is_title = strength(best) == 1 and _width(best) == 1 < _width(unknown)
    return best if strength(best) and not is_title else unknown


def refuse_doubtful_first_row(rows: list[Row], names: list[int]) -> None:
    """With neither known headings nor ids, only its shape can show that a row is a student."""
    first, *rest = [row for row in rows if any(map(str.isalpha, row.cell(names[0])))] or rows
    name = first.cell(names[0])
    is_odd = " " not in name and not _UNSPACED.match(name) and not any(first.cells[1:])
    if len(names) > 1 or (is_odd and rest[1:] and all(" " in " ".join(r.cells) for r in rest)):
        headings = "First name, Last name" if len(names) > 1 else "Name"
        shown = ", ".join(first.cell(at) for at in names)[:60]
        raise MlgenError(
            f"row {first.number} ('{shown}') could be a student or a heading. Start the file with "
            f"the heading row '{headings}', above it or in its place."
        )


def _row_above_the_ids(top: list[Row]) -> Row:
    """Headings in any language end where a column of numbers or emails begins."""
    first = next(
        (
            (at, column)
            for at, row in enumerate(top)
            for column, cell in enumerate(row.cells)
            if _is_number_or_email(cell) and _is_mostly_ids(top[at:], column, _width(row))
        ),
        None,
    )
    if first is None:
        return top[0] if _width(top[0]) == 1 and top[0].cells[0].endswith(":") else NO_HEADER
    at, column = first
    # Students who have no id, and the row of a gradebook's points, leave that column empty.
    above = [row for row in top[:at] if any(map(str.isalnum, row.cell(column)))]
    return next((row for row in above[::-1] if _width(row) >= min(2, _width(top[at]))), NO_HEADER)


def _is_mostly_ids(rows: list[Row], column: int, width: int) -> bool:
    ids = [row for row in rows if _is_number_or_email(row.cell(column))]
    is_title = width == 1 and any(_width(row) > 1 for row in ids)
    return len(ids) > len(rows) / 2 and not is_title


def _is_number_or_email(cell: str) -> bool:
    """Stricter than `looks_like_id`, which a heading such as HW1 passes."""
    return cell.isdecimal() or (looks_like_id(cell) and bool(re.search(r"@|\d.*\d.*\d", cell)))


def _width(row: Row) -> int:
    return sum(map(bool, row.cells))
