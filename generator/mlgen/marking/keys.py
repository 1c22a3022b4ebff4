"""The answers of many papers, arranged so that a response can be held against all at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mlgen.acceptance import flat
from mlgen.manifest import StoredPaper
from mlgen.records import Blank, Json


class _Part(Struct, gc=False):
    label: str
    blanks: list[Blank]


class _Exercise(Struct, gc=False):
    parts: list[_Part]


class _Answers(Struct, gc=False):
    exercises: list[_Exercise]


class Keys:
    def __init__(self, papers: Sequence[StoredPaper]) -> None:
        self.count = len(papers)
        # For a part's label, a blank's place in it and its number of cells: paper and blank.
        groups: defaultdict[tuple[str, int, int], dict[int, Blank]] = defaultdict(dict)
        for place, paper in enumerate(papers):
            for number, exercise in enumerate(paper.read_as(_Answers).exercises, 1):
                for part in exercise.parts:
                    for index, blank in enumerate(part.blanks):
                        size = len(flat(blank.answer))
                        groups[f"{number}{part.label}", index, size][place] = blank
        self._columns = {key: _Column(blanks) for key, blanks in groups.items()}

    def accepting(self, label: str, index: int, value: Json) -> NDArray[np.int_]:
        """The papers on which this value would be right."""
        column = self._columns.get((label, index, len(flat(value))))
        return column.accepting(value) if column else np.array([], dtype=int)


class _Column:
    def __init__(self, blanks: dict[int, Blank]) -> None:
        self._options: dict[str, int] = {}
        self._papers = np.array(list(blanks))
        self._answers = np.array([self._numbers(blank.answer) for blank in blanks.values()])
        self._widths = np.array([flat(blank.tolerance) for blank in blanks.values()]) * (1 + 1e-9)
        self._is_direction = any(blank.kind == "direction" for blank in blanks.values())

    def accepting(self, value: Json) -> NDArray[np.int_]:
        found = np.array(self._numbers(value))
        if self._is_direction and found.any():
            found = np.outer(self._answers @ found / (found @ found), found)
        return self._papers.compress((abs(self._answers - found) <= self._widths).all(axis=1))

    def _numbers(self, value: Json) -> list[float]:
        if isinstance(value, str | bool):
            return [self._options.setdefault(str(value), len(self._options))]
        return flat(value)
