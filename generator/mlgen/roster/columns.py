"""Which columns of a roster hold its ids, names and accounts."""

import re
from collections.abc import Callable

from mlgen.roster.header_row import NO_HEADER, find_header, refuse_doubtful_first_row
from mlgen.roster.headings import (
    ACCOMMODATION_MEANINGS,
    ID_MEANINGS,
    NAME_MEANINGS,
    Meaning,
    heading_key,
)
from mlgen.roster.ids import looks_like_id
from mlgen.roster.platforms import column_meanings, platform_of
from mlgen.spreadsheets import Row
from mlgen.spreadsheets.rows import filled_cells
from mlgen.support.errors import MlgenError, suggestion


def _looks_like_name(cell: str) -> bool:
    return len(cell) > 1 and any(map(str.isalpha, cell)) and not re.search(r"[\d@]", cell)


class Columns:
    """Each is given by its position. `is_text` says that the file is named as plain text."""

    def __init__(
        self, rows: list[Row], id_column: str | None, name_column: str | None, is_text: bool
    ) -> None:
        self.header = find_header(rows, [asked for asked in (id_column, name_column) if asked])
        self.platform = platform_of(self.header)
        # What was taken from the look of the cells, with no heading to say so.
        self.guesses: list[str] = []
        self._body = [row for row in rows if row.number > self.header.number]
        if not self._body:
            raise MlgenError("there are headings but no students. Add a row for each student.")
        self._values = filled_cells(self._body, max(len(row.cells) for row in rows))
        self._meanings = column_meanings(self.header, self._body, len(self._values))
        names = self._named_several(name_column) if name_column else []
        ids = [self.named(id_column)] if id_column else self._id_columns(names)
        # In a plain list, "Okafor, Sam" is one name as typed, not two columns.
        self.is_list = not ids and not names and self._is_list(is_text)
        # Joined in this order.
        self.names = names or ([0] if self.is_list else self._name_columns(ids))
        if not ids and not self.names:
            raise MlgenError(
                f"no column holds ids or names. Name one with --id-column or --name-column. {self}"
            )
        if self.header is NO_HEADER and not ids and not name_column:
            refuse_doubtful_first_row(rows, self.names)
        # In order of preference: a student's id is the first of these that is filled.
        self.ids = [column for column in ids if [column] != self.names]
        # Those that hold the university's own number for a student.
        self.numbers = self._meaning(Meaning.STUDENT_NUMBER) + self._meaning(Meaning.ROLL_NUMBER)
        self.accounts = {kind: at for kind, at in self._accounts().items() if at is not None}
        self.role, self.status = self._first(Meaning.ROLE), self._first(Meaning.STATUS)
        self.language = self._first(Meaning.LANGUAGE)
        self.former_id = self._first(Meaning.FORMER_ID)
        self.accommodations = {
            at: meaning
            for at, meaning in enumerate(self._meanings)
            if meaning and meaning in ACCOMMODATION_MEANINGS
        }

    def __str__(self) -> str:
        titles = [self._title(at) for at, values in enumerate(self._values) if values]
        return f"The columns are: {', '.join(titles[:20])}{', ...' if titles[20:] else '.'}"

    def named(self, asked: str, may_be_empty: bool = False) -> int:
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
        if not (self._values[found[0]] or may_be_empty):
            raise MlgenError(f"the column '{asked}' is empty. {self}")
        return found[0]

    def _named_several(self, asked: str) -> list[int]:
        whole = any(cell.casefold() == asked.casefold() for cell in self.header.cells)
        return [self.named(each.strip()) for each in ([asked] if whole else asked.split(","))]

    def _meaning(self, meaning: Meaning) -> list[int]:
        """The columns that are headed so and hold something, less any that repeat another."""
        found: dict[tuple[str, ...], int] = {}
        for column, values in enumerate(self._values):
            if self._meanings[column] is meaning and any(_suits(meaning, cell) for cell in values):
                found.setdefault(tuple(values), column)
        return list(found.values())

    def _first(self, meaning: Meaning) -> int | None:
        return next(iter(self._meaning(meaning)), None)

    def _accounts(self) -> dict[str, int | None]:
        is_canvas, platform_id = self.platform == "canvas", self._first(Meaning.PLATFORM_ID)
        unheaded = self._unexplained(lambda cell: "@" in cell and looks_like_id(cell))
        return {
            "canvas_id": platform_id if is_canvas else None,
            "platform_id": platform_id if self.numbers and not is_canvas else None,
            "login": self._first(Meaning.LOGIN),
            "email": next(iter(self._meaning(Meaning.EMAIL) or unheaded), None),
            "section": self._first(Meaning.SECTION),
        }

    def _is_list(self, is_text: bool) -> bool:
        """Whether each line is one name, which may have commas in it."""
        widths = {len(row.cells) for row in self._body}
        has_words_only = not re.search(r"[\d@]", "".join(map("".join, self._values[1:])))
        is_one_column = is_text or 1 in widths or len(self.header.cells) == 1
        is_split = len(self._values) > 1 and bool(self._values[0]) and has_words_only
        return len(self.header.cells) <= 1 and is_one_column and is_split

    def _id_columns(self, taken: list[int]) -> list[int]:
        groups = [found for each in ID_MEANINGS if (found := self._meaning(each))]
        if groups:
            self._only(groups[0], "id")
            return [group[0] for group in groups]
        found = [at for at in self._unexplained(looks_like_id) if at not in taken]
        found = [at for at in found if not self._counts_rows(at)] or found
        numbers = [at for at in found if "@" not in self._values[at][0]]
        return self._guessed(self._only(numbers or found, "id"), "id")

    def _name_columns(self, taken: list[int]) -> list[int]:
        whole, first, last = map(self._meaning, NAME_MEANINGS)
        if first and last:
            return [first[0], last[0]]
        if len(whole) == 1 and (first or last) and self._includes(whole[0], (first or last)[0]):
            return whole
        if whole or first or last:
            # "Name" beside "Surname" is the first name, and beside "First name" the last.
            return first[:1] + self._only(whole, "name") + last[:1]
        found = [at for at in self._unexplained(_looks_like_name) if at not in taken]
        if self.header is NO_HEADER and not taken and (found == [0] or len(self._values) == 1):
            return [0]
        if self.header is NO_HEADER and len(found) == 2 and found[1] == found[0] + 1:
            return self._guessed(found, "name")
        return self._guessed(self._only(found, "name"), "name")

    def _counts_rows(self, column: int) -> bool:
        return all(cell == str(at) for at, cell in enumerate(self._values[column], 1))

    def _includes(self, whole: int, part: int) -> bool:
        pairs = [(row.cell(whole), row.cell(part)) for row in self._body if row.cell(part)]
        return sum(half in name and half != name for name, half in pairs) > len(pairs) / 2

    def _headed(self, asked: str) -> list[int]:
        cells = list(enumerate(self.header.cells))
        return [at for at, cell in cells if cell == asked] or [
            at for at, cell in cells if heading_key(cell) == heading_key(asked) != ""
        ]

    def _unexplained(self, looks_right: Callable[[str], bool]) -> list[int]:
        """Columns with no telling heading, in which most rows have a fitting value of their own."""
        least = len(self._body) / 2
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
    return meaning not in NAME_MEANINGS or not looks_like_id(cell)
