"""A filled responses table, or a Google or Microsoft Forms export, as rows of typed answers."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import product
from pathlib import Path
from string import ascii_lowercase

from mlgen.errors import MlgenError
from mlgen.language import languages
from mlgen.marking.numerals import tidied
from mlgen.roster.headings import Meaning, heading_key, meaning_of
from mlgen.sheets import Row, read_sheets

_ROWS_ABOVE_THE_HEADER = 20
_COLUMN = re.compile(
    r"(?:q|question|exercise|part)?[ .]?0*(\d{1,3})[ .]?\(?([a-z])(?![a-z])\)?"
    r"(?:[._](\d{1,3})(?!\d))?(?:[\s.:)(,-].*)?",
    re.DOTALL,
)
# What a Google quiz adds beside each question. Microsoft's "Points - 1a" matches no column.
_FORM_EXTRA = re.compile(r".*\[(score|feedback)\]", re.DOTALL)
_PAPER = re.compile("(your)?(exam)?(paper|version|set)(code|letter|version)?")
_ID_MEANINGS = (Meaning.STUDENT_NUMBER, Meaning.PLATFORM_ID, Meaning.ROLL_NUMBER)
_TIME_FORMATS = [
    f"{day} {clock}"
    for day, clock in product(
        ("%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%m/%d/%y", "%d/%m/%y", "%d.%m.%Y"),
        ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p"),
    )
]


@dataclass(frozen=True)
class Submission:
    row: int
    # From each column that may hold the id, the likeliest first; then emails and logins.
    ids: list[str]
    accounts: list[str]
    name: str
    paper: str
    time: str
    # By column, such as `1b.2`. Empty cells are left out.
    answers: dict[str, str]


def read_submissions(path: Path) -> tuple[list[Submission], set[str]]:
    """The rows, and the answer columns that the table has."""
    for rows in read_sheets(path):
        for index, row in enumerate(rows[:_ROWS_ABOVE_THE_HEADER]):
            header = _Header(row.cells)
            if header.answers and (header.ids or header.accounts):
                header.refuse_repeats(path)
                below = (each for each in rows[index + 1 :] if each.cells != row.cells)
                return [header.read(each, path) for each in below], set(header.answers.values())
    raise MlgenError(
        f"{path} has no header row with a column `id` and columns such as `1a` and `1b.2`. "
        "Start from the responses.csv in the assignment's folder."
    )


def column_named(heading: str) -> str | None:
    """`1b.2` for headings such as `Q1(b).2: the second moment`."""
    text = tidied(heading[:500])
    for language in () if text.isascii() else languages():
        text = text.translate(str.maketrans(language.letters, ascii_lowercase))
    found = _COLUMN.fullmatch(text)
    if not found or _FORM_EXTRA.fullmatch(text):
        return None
    return f"{found[1]}{found[2]}" + (f".{int(found[3])}" if found[3] else "")


def latest(submissions: Sequence[Submission]) -> Submission:
    """By the form's times where they have one reading; otherwise the lowest row."""
    times = [re.sub(r"(?<=\d)T|\s+", " ", each.time) for each in submissions]
    times = [re.sub(r"(?<=:\d\d)\.\d+| (?![AP]M)[A-Z]+[-+:\d]*$", "", each) for each in times]
    winners = set()
    for pattern in _TIME_FORMATS if len(submissions) > 1 else ():
        with suppress(ValueError):
            winners.add(max((datetime.strptime(t, pattern), i) for i, t in enumerate(times))[1])
    return submissions[winners.pop() if len(winners) == 1 else -1]


class _Header:
    def __init__(self, cells: list[str]) -> None:
        self._width = len(cells)
        self.answers = {i: name for i, cell in enumerate(cells) if (name := column_named(cell))}
        keys = [heading_key(cell) for cell in cells]
        # Microsoft Forms numbers its rows under "ID", and renames a question of that name "ID2".
        is_form = keys[0] == "id" and "completiontime" in keys
        meanings = [meaning_of(cell.rstrip("12") if is_form else cell) for cell in cells]

        def meaning(*wanted: Meaning) -> list[int]:
            return [i for one in wanted for i, each in enumerate(meanings) if each is one]

        self.ids = [index for index in meaning(*_ID_MEANINGS) if index or not is_form]
        self.accounts = meaning(Meaning.EMAIL, Meaning.LOGIN)
        self._names = meaning(Meaning.NAME)[-1:] or meaning(Meaning.FIRST_NAME, Meaning.LAST_NAME)
        self._paper = next((i for i, key in enumerate(keys) if _PAPER.fullmatch(key)), None)
        clocks = (keys.index(key) for key in ("completiontime", "timestamp") if key in keys)
        self._time = next(clocks, None)

    def refuse_repeats(self, path: Path) -> None:
        seen = set()
        for name in self.answers.values():
            if name in seen:
                raise MlgenError(f"{path} has two columns for {name}. Rename or remove one.")
            seen.add(name)

    def read(self, row: Row, path: Path) -> Submission:
        if any(row.cells[self._width :]):
            raise MlgenError(
                f"{path}, row {row.number} has more cells than the header, so its answers may "
                'have shifted. Put quotes round any answer with a comma, such as "0,49".'
            )
        return Submission(
            row=row.number,
            ids=[row.cell(index) for index in self.ids],
            accounts=[row.cell(index) for index in self.accounts],
            name=" ".join(filter(None, map(row.cell, self._names))),
            paper=row.cell(self._paper),
            time=row.cell(self._time),
            answers={name: row.cell(i) for i, name in self.answers.items() if row.cell(i)},
        )
