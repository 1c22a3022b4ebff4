"""An assignment's grading worksheet, read by its shape, since its headings are in any language."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from mlgen.spreadsheets import verbatim_rows
from mlgen.support.errors import MlgenError

_IDENTIFIER = re.compile(r"\s*[^\d@]+([0-9]+)\s*")
_EMAIL = re.compile(r"[^\s@]+@[^\s@]+")
_NUMBER = re.compile(r"[0-9]{1,9}([.,][0-9]+)?")
_TIME = re.compile(r"-?|.*\d\d.*")
_TITLE_ROWS = 10


class Worksheet:
    def __init__(self, path: Path, needs_emails: bool = True) -> None:
        self.path = path
        rows = [row for row in verbatim_rows(path) if any(map(str.strip, row))]
        starts = (
            at
            for at in range(1, min(len(rows), _TITLE_ROWS))
            if len(rows[at - 1]) > 4 and all(_IDENTIFIER.fullmatch(row[0]) for row in rows[at:])
        )
        if not (start := next(starts, 0)):
            raise MlgenError(
                f"{path} is not a grading worksheet as Moodle writes it, with a participant's "
                "number first in every row. In the assignment's settings, turn on 'Offline grading "
                "worksheet', then download it and give it unchanged."
            )
        self._header = rows[start - 1]
        width = len(self._header)
        self._rows = [row + [""] * (width - len(row)) for row in rows[start:]]
        self._by_participant = {_participant(row): row for row in self._rows}
        self._columns = [[row[at].strip() for row in self._rows] for at in range(width)]
        maxima = [at for at in range(3, width - 1) if self._holds_maximum(at)]
        # A scale has a list of words in place of a maximum.
        self._grade = maxima[0] - 1 if len(maxima) == 1 else None
        self.maximum = self._grade and float(self._columns[maxima[0]][0].replace(",", "."))
        if needs_emails and not any(self.emails()):
            raise MlgenError(
                f"{path} has no email addresses, as with anonymous submissions. Reveal the "
                "students' identities in Moodle, and download it again."
            )

    def emails(self) -> Iterator[tuple[str, str]]:
        """Each with its participant's number. Later columns hold what people wrote."""
        columns = [
            column
            for column in self._columns[1 : self._grade]
            if 2 * sum(bool(_EMAIL.fullmatch(cell)) for cell in column) > sum(map(bool, column))
        ]
        for column in columns:
            yield from zip(map(str.lower, column), map(_participant, self._rows), strict=True)

    def times(self) -> dict[str, str]:
        """When each participant last changed their submission; empty if they have none.

        It is the first column of times after the maximum or the scale. Due times come before.
        """
        scales = (at for at, each in enumerate(self._columns) if all("\n" in c for c in each))
        last = self._grade + 1 if self._grade else next(scales, len(self._columns))
        timed = (each for each in self._columns[last + 1 :] if all(map(_TIME.fullmatch, each)))
        column = next(timed, [""] * len(self._rows))
        pairs = zip(self._rows, column, strict=True)
        return {_participant(row): cell.strip("-") for row, cell in pairs}

    def grade_of(self, participant: str) -> str:
        return self._by_participant[participant][self._grade].strip() if self._grade else ""

    def filled(self, marks: Mapping[str, str]) -> bytes:
        """Moodle compares each comment with its own, so no other cell may change at all."""
        writer = csv.writer(text := io.StringIO())
        writer.writerow(self._header)
        for row in self._rows:
            mark = marks.get(_participant(row))
            writer.writerow(mark if mark and at == self._grade else c for at, c in enumerate(row))
        return text.getvalue().encode("utf-8-sig")

    def _holds_maximum(self, at: int) -> bool:
        """One number in every row, between the grades and a column of words."""
        grades, maxima, words = self._columns[at - 1 : at + 2]
        return (
            len(set(maxima)) == 1
            and all(_NUMBER.fullmatch(cell) for cell in (maxima[0], *filter(None, grades)))
            and all(cell and not _NUMBER.fullmatch(cell) and "@" not in cell for cell in words)
        )


def _participant(row: list[str]) -> str:
    return re.sub("[^0-9]", "", row[0])
