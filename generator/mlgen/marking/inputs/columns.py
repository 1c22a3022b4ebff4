"""Which of a table's columns hold the student, the paper, the time and the answers."""

import re
from collections.abc import Callable, Sequence

from mlgen.marking.inputs.headings import paper_columns
from mlgen.roster.forms import counts_rows, looks_like_time
from mlgen.roster.headings import (
    ID_MEANINGS,
    NAME_MEANINGS,
    NUMBER_MEANINGS,
    Meaning,
    heading_key,
    meaning_of,
)
from mlgen.spreadsheets import Row
from mlgen.spreadsheets.rows import filled_cells

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
# These are matched against a heading's key.
_COUNTER = re.compile(
    "|no?|nr|num(ber)?|s[lnr]?(no?)?|serial(no|number)?|lfdnr|stt|序号"
    "|(response|respondent|submission|entry|record|row)(id|no|number)?"
)
_ATTEMPT = re.compile("attempt(no|number)?|versuch|intento|tentativ[ae]")
_COLLECTED = re.compile("emailaddress|username")
_SOMEONE_ELSE = re.compile("teacher|instructor|tutor|professor|supervisor|partner|parent|guardian")
_FINISHED = re.compile(
    "timestamp|completion(time|date)|(date|time)?(submitted|completed)(at|on|date|time)?"
    "|submi(t|ssion)(date|time)|end(date|time)"
)
_OTHER_TIME = re.compile("birth|dob$|^due|deadline|modif|posted|download|graded")


def names_a_student(heading: str) -> bool:
    return meaning_of(heading) in (*ID_MEANINGS, *NAME_MEANINGS)


class ResponseColumns:
    """Each is given by its position. Where there are several, the likeliest comes first."""

    def __init__(
        self, headings: Sequence[str], rows: Sequence[Row], answers: dict[int, str]
    ) -> None:
        self.answers = answers
        self._keys = {at: heading_key(h) for at, h in enumerate(headings) if at not in self.answers}
        self._cells = filled_cells(rows, len(headings))
        # Microsoft Forms renames a question that is titled like one of its own columns: "ID2".
        self._meanings = {
            at: meaning_of(headings[at]) or meaning_of(re.sub(r"(?<=\D)[12]$", "", headings[at]))
            for at in self._keys
        }
        times = self._times()
        self.time = times[0] if times else None
        is_form = counts_rows([row.cells for row in rows]) or (
            self._keys.get(0) == "id" and "completiontime" in self._keys.values()
        )
        self.counter = 0 if is_form or self._starts_with_counter(times) else None
        # Not every counter rises with time: a person may number the rows after sorting them.
        self.sequence = next(iter(self._headed(_ATTEMPT)), 0 if is_form else None)
        no_ids = (self.counter, *times, *self._headed(_COUNTER))
        self.ids = [at for at in self._meaning(*NUMBER_MEANINGS) if at not in no_ids]
        self.emails = self._emails()
        self.accounts = list(dict.fromkeys(self.emails + self._meaning(Meaning.LOGIN)))
        self._whole, self._first, self._last = map(self._meaning, NAME_MEANINGS)
        self.names = self._whole + self._first + self._last
        self.papers = paper_columns(headings, self._cells)

    @property
    def students(self) -> list[int]:
        return self.ids + self.accounts + self.names

    def name(self, row: Row) -> str:
        whole, first, last = (
            [cell for cell in map(row.cell, columns) if cell][-1:]
            for columns in (self._whole, self._first, self._last)
        )
        # "Name" beside "Surname" is the first name, and beside "First name" the last.
        return " ".join(first + last if first and last else first + whole + last)

    def _meaning(self, *wanted: Meaning) -> list[int]:
        return [at for one in wanted for at, each in self._meanings.items() if each is one]

    def _headed(self, pattern: re.Pattern[str]) -> list[int]:
        return [at for at, key in self._keys.items() if pattern.fullmatch(key)]

    def _holding(self, looks_right: Callable[[str], object], unless: re.Pattern[str]) -> list[int]:
        return [
            at
            for at, key in self._keys.items()
            if not unless.search(key)
            and 2 * sum(map(bool, map(looks_right, self._cells[at]))) >= len(self._cells[at]) > 0
        ]

    def _times(self) -> list[int]:
        found = self._holding(looks_like_time, unless=_OTHER_TIME)
        # Of two side by side, the first is when the student began.
        found = found[1::-1] + found[2:] if found[1:] and found[1] == found[0] + 1 else found
        named = [
            at
            for at in self._headed(_FINISHED)
            if any(map(str.isdecimal, "".join(self._cells[at])))
        ]
        days = [at for at, key in self._keys.items() if key == "date" and self._cells[at]]
        return named + found + days

    def _starts_with_counter(self, times: list[int]) -> bool:
        """A plain `Id` that counts up from about 1, before a time or beside a student's number."""
        if self._meanings.get(0) is not Meaning.PLATFORM_ID:
            return False
        cells = self._cells[0]
        numbers = {int(cell) for cell in cells if re.fullmatch(r"[1-9]\d{0,4}", cell)}
        counts = len(numbers) == len(cells) and max(numbers, default=0) <= 2 * len(cells) + 20
        return counts and (1 in times or len(self._meaning(*NUMBER_MEANINGS)) > 1)

    def _emails(self) -> list[int]:
        """A form puts the address that it collected before its questions, or under its own name."""
        by_content = self._holding(_EMAIL.fullmatch, unless=_SOMEONE_ELSE)
        return sorted(
            {*by_content, *self._meaning(Meaning.EMAIL)},
            key=lambda at: (
                self._meanings[at] in NUMBER_MEANINGS,
                self.counter is None and not _COLLECTED.fullmatch(self._keys[at]),
                at,
            ),
        )
