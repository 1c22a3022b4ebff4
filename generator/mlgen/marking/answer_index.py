"""The answers of many papers, arranged so that a response can be held against all at once.

Columns have version A's names, so that each is one question however the papers are shuffled.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mlgen.expressions.screening import Screen
from mlgen.model.acceptance import accepted_ranges, accepts, flat, is_within, shape_of
from mlgen.model.exercise import Blank, Json
from mlgen.model.manifest import StoredPaper
from mlgen.model.order import standard_label

Places = NDArray[np.int_]


class AnswerIndex:
    def __init__(self, papers: Sequence[StoredPaper]) -> None:
        self.papers = papers
        self.place_by_code = {paper.header.code: place for place, paper in enumerate(papers)}
        self._blanks: defaultdict[str, dict[int, Blank]] = defaultdict(dict)
        for place, paper in enumerate(papers):
            for column, blank, _ in paper.blanks():
                self._blanks[standard_label(column, paper.header.order)][place] = blank
        self._columns: dict[tuple[str, str], _Column] = {}

    def blank(self, column: str, place: int) -> Blank:
        return self._blanks[column][place]

    def accepting(self, column: str, value: Json) -> Places:
        """The places of the papers on which this value would be right."""
        form = _form(value)
        if (column, form) not in self._columns:
            alike = {at: b for at, b in self._blanks[column].items() if _form(b.answer) == form}
            self._columns[column, form] = _Column(alike)
        found = self._columns[column, form]
        return found.accepting(value) if isinstance(value, list) else found.accepting_one(value)


def _form(value: Json) -> str:
    return "option" if isinstance(value, str | bool) else str(shape_of(value))


class _Column:
    """Blanks whose answers have one form. Plain ranges are compared together, the rest singly."""

    def __init__(self, blanks: dict[int, Blank]) -> None:
        ranged = {at: b for at, b in blanks.items() if b.is_numeric and b.kind != "direction"}
        self._ranged = np.array(list(ranged), dtype=int)
        self._ranges = np.array([accepted_ranges(blank) for blank in ranged.values()]).T
        self.accepting_one = cache(self.accepting)
        others: dict[str, tuple[Blank, list[int]]] = {}
        for place, blank in blanks.items():
            if place not in ranged:
                key = repr((blank.answer, blank.tolerance))
                others.setdefault(key, (blank, []))[1].append(place)
        self._others = [each for each in others.values() if not each[0].expression]
        self._formulas = [each for each in others.values() if each[0].expression]
        keys = [(b.answer, b.expression) for b, _ in self._formulas if b.expression]
        self._screen = Screen(keys) if keys else None

    def accepting(self, value: Json) -> Places:
        near = self._screen.candidates(value) if self._screen and isinstance(value, str) else []
        others = [*self._others, *(self._formulas[at] for at in near)]
        found = [places for blank, places in others if accepts(blank, value)]
        if len(self._ranged):
            cells = np.array(flat(value), dtype=float)[:, np.newaxis]
            found.append(self._ranged[is_within(cells, *self._ranges).all(axis=0)])
        return np.concatenate(found) if found else np.array([], dtype=int)
