"""Which row holds a roster's headings, and which columns its ids and names."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from mlgen.errors import MlgenError, suggestion
from mlgen.roster.headings import Meaning, heading_key, meaning_of
from mlgen.sheets import Row

_TITLE_ROWS = 30
_NO_HEADER = Row(0, [])
_ID_MEANINGS = (
    Meaning.STUDENT_NUMBER,
    Meaning.ROLL_NUMBER,
    Meaning.PLATFORM_ID,
    Meaning.EMAIL,
    Meaning.LOGIN,
)
_NAME_MEANINGS = (Meaning.NAME, Meaning.FIRST_NAME, Meaning.LAST_NAME)


@dataclass(frozen=True)
class Columns:
    header: Row
    # In order of preference: a student's id is the first of these that is filled.
    ids: list[int]
    # Joined in this order.
    names: list[int]
    accounts: dict[str, int]
    role: int | None
    language: int | None
    is_canvas: bool
    # What was taken from the look of the cells, with no heading to say so.
    guesses: list[str]


def heading_strength(row: Row) -> int:
    """How many kinds of id and name the row's cells are headings for."""
    found = {meaning_of(cell) for cell in row.cells} & {*_ID_MEANINGS, *_NAME_MEANINGS}
    # A student's own row may hold one such word: "417, Sam Okafor, Student".
    return 0 if len(found) == 1 and any(map(looks_like_id, row.cells)) else len(found)


def looks_like_id(cell: str) -> bool:
    return bool(re.fullmatch(r"[^@\s]+@[^@\s]+|#?(?=.*\d)\w[\w/-]{2,}", cell[:200]))


def find_columns(rows: list[Row], id_column: str | None, name_column: str | None) -> Columns:
    table = _Table(rows, [asked for asked in (id_column, name_column) if asked])
    names = table.named_several(name_column) if name_column else None
    ids = [table.named(id_column)] if id_column else table.id_columns(names or [])
    if names is None:
        names = table.name_columns(ids)
    if not ids and not names:
        raise MlgenError(
            f"no column holds ids or names. Name one with --id-column or --name-column. {table}"
        )
    keys = {heading_key(cell) for cell in table.header.cells}
    is_canvas = "id" in keys and ("sisloginid" in keys or {"student", "section"} <= keys)
    accounts = {
        "canvas_id": table.meaning(Meaning.PLATFORM_ID) if is_canvas else [],
        "login": table.meaning(Meaning.LOGIN),
        "email": table.meaning(Meaning.EMAIL),
        "section": table.meaning(Meaning.SECTION),
    }
    return Columns(
        header=table.header,
        ids=[column for column in ids if [column] != names],
        names=names,
        accounts={account: found[0] for account, found in accounts.items() if found},
        role=next(iter(table.meaning(Meaning.ROLE)), None),
        language=next(iter(table.meaning(Meaning.LANGUAGE)), None),
        is_canvas=is_canvas,
        guesses=table.guesses,
    )


def _looks_like_name(cell: str) -> bool:
    return len(cell) > 1 and any(map(str.isalpha, cell)) and not re.search(r"[\d@]", cell)


def _header(rows: list[Row], asked: list[str]) -> Row:
    keys = {heading_key(each) for each in asked if not each.isdecimal()} - {""}

    def strength(row: Row) -> int:
        return heading_strength(row) + 2 * len(keys & set(map(heading_key, row.cells)))

    top = rows[:_TITLE_ROWS]
    if strength(best := max(top, key=strength)):
        return best
    # Headings in other words are the last row before the ids begin.
    has_id = [len(row.cells) > 1 and any(map(looks_like_id, row.cells)) for row in top]
    first = has_id.index(True) if any(has_id) else 0
    is_heading = first and all(top[first - 1].cells) and all(has_id[first:])
    return top[first - 1] if is_heading else _NO_HEADER


class _Table:
    def __init__(self, rows: list[Row], asked: list[str]) -> None:
        self.header = _header(rows, asked)
        self.guesses: list[str] = []
        body = [row for row in rows if row.number > self.header.number]
        if not body:
            raise MlgenError("there are headings but no students. Add a row for each student.")
        self._height = len(body)
        self._values: list[list[str]] = [[] for _ in range(max(len(row.cells) for row in rows))]
        for row in body:
            for values, cell in zip(self._values, row.cells, strict=False):
                values += [cell] if cell else []
        self._meanings = [meaning_of(self.header.cell(at)) for at in range(len(self._values))]
        if "completiontime" in map(heading_key, self.header.cells):
            # The ID of Microsoft Forms numbers the responses, not the students.
            self._meanings[0] = Meaning.OTHER

    def __str__(self) -> str:
        titles = [self._title(at) for at, values in enumerate(self._values) if values]
        return f"The columns are: {', '.join(titles[:20])}{', ...' if titles[20:] else '.'}"

    def named(self, asked: str) -> int:
        """The column with this heading, or this number."""
        found = self._headed(asked)
        if not found and re.fullmatch(r"\d{1,6}", asked) and 0 < int(asked) <= len(self._values):
            found = [int(asked) - 1]
        if not found:
            hint = suggestion(asked, self.header.cells)
            raise MlgenError(f"there is no column '{asked}'.{hint} {self}")
        if len(found) > 1:
            numbers = " or ".join(str(column + 1) for column in found)
            raise MlgenError(f"several columns are headed '{asked}'. Give a number: {numbers}.")
        if not self._values[found[0]]:
            raise MlgenError(f"the column '{asked}' is empty. {self}")
        return found[0]

    def named_several(self, asked: str) -> list[int]:
        whole = any(cell.casefold() == asked.casefold() for cell in self.header.cells)
        return [self.named(each.strip()) for each in ([asked] if whole else asked.split(","))]

    def meaning(self, meaning: Meaning) -> list[int]:
        """The columns that are headed so and hold something, less any that repeat another."""
        found: dict[tuple[str, ...], int] = {}
        for column, values in enumerate(self._values):
            if self._meanings[column] is meaning and any(_suits(meaning, cell) for cell in values):
                found.setdefault(tuple(values), column)
        return list(found.values())

    def id_columns(self, taken: list[int]) -> list[int]:
        groups = [found for each in _ID_MEANINGS if (found := self.meaning(each))]
        if groups:
            self._only(groups[0], "id")
            return [group[0] for group in groups]
        found = [at for at in self._unexplained(looks_like_id) if at not in taken]
        numbers = [at for at in found if "@" not in self._values[at][0]]
        return self._guessed(self._only(numbers or found, "id"), "id")

    def name_columns(self, taken: list[int]) -> list[int]:
        whole, first, last = map(self.meaning, _NAME_MEANINGS)
        if first and last:
            return [first[0], last[0]]
        if whole or first or last:
            # "Name" beside "Surname" is the first name, and beside "First name" the last.
            return first[:1] + self._only(whole, "name") + last[:1]
        found = [at for at in self._unexplained(_looks_like_name) if at not in taken]
        if self.header is _NO_HEADER and not taken and (found == [0] or len(self._values) == 1):
            return [0]
        if self.header is _NO_HEADER and len(found) == 2 and found[1] == found[0] + 1:
            return self._guessed(found, "name")
        return self._guessed(self._only(found, "name"), "name")

    def _headed(self, asked: str) -> list[int]:
        cells = list(enumerate(self.header.cells))
        return [at for at, cell in cells if cell == asked] or [
            at for at, cell in cells if heading_key(cell) == heading_key(asked) != ""
        ]

    def _unexplained(self, looks_right: Callable[[str], bool]) -> list[int]:
        """Columns with no telling heading, in which most rows have a fitting value of their own."""
        least = self._height / 2
        return [
            column
            for column, values in enumerate(self._values)
            if self._meanings[column] in (None, Meaning.NAME)
            and sum(map(looks_right, values)) >= least
            and (len(set(values)) > min(least, 5) or len(self._values) == 1)
        ]

    def _only(self, columns: list[int], what: str) -> list[int]:
        if len(columns) > 1:
            titles = " or ".join(map(self._title, columns[:6]))
            raise MlgenError(f"the {what} could be in {titles}. Choose with --{what}-column.")
        return columns

    def _guessed(self, columns: list[int], what: str) -> list[int]:
        if columns:
            titles = " and ".join(map(self._title, columns))
            self.guesses.append(f"Took the {what}s from {titles}. Change with --{what}-column.")
        return columns

    def _title(self, column: int) -> str:
        heading = self.header.cell(column)
        return repr(heading[:40]) if heading else f"column {column + 1}"


def _suits(meaning: Meaning, cell: str) -> bool:
    """Forms put "anonymous" for an email, and a column headed "Student" may hold numbers."""
    if meaning is Meaning.EMAIL:
        return "@" in cell
    return meaning not in _NAME_MEANINGS or not looks_like_id(cell)
