"""Wrong answers that are right on another paper, and how often chance would do as much.

A student gets a score against each other paper, exercise by exercise. Exercises are drawn apart,
so by chance the total behaves like a sum of one score from each, picked at random from those that
the class shows. Summing that chance over every pair bounds the chance of any such total in an
honest class. Nothing is assumed about the parts within an exercise, which often match together.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from mlgen.marking.answer_index import AnswerIndex
from mlgen.marking.matching.sittings import Sitting
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import StudentMarks
from mlgen.model.paper import PaperHeader

Scores = NDArray[np.int16]
Chances = NDArray[np.float64]

# Under 1 in 20, to leave room for the estimate's own error.
FALSE_ALARM_RATE = 0.04
FEWEST_PARTS = 3
_FEWEST_PEERS = 10


@dataclass(frozen=True)
class Match:
    student: StudentMarks
    other: PaperHeader
    parts: list[str]
    # At most this share of honest classes has a match as strong anywhere in it.
    chance: float


def find_matches(
    papers: Sequence[StoredPaper], present: Sequence[tuple[Sitting, StudentMarks]]
) -> list[Match]:
    """For each student, the one other paper that their wrong answers fit beyond chance."""
    if len(papers) < 2 or not present:
        return []
    screen = _Screen(papers, present)
    matches = []
    for row, (_, student) in enumerate(present):
        other = int(screen.totals[row].argmax())
        chance = screen.expected_pairs(int(screen.totals[row, other]))
        if chance > FALSE_ALARM_RATE:
            continue
        wrong, accepting = screen.wrong[row], screen.index.accepting
        parts = dict.fromkeys(part for part, at, value in wrong if other in accepting(at, value))
        if len(parts) >= FEWEST_PARTS:
            matches.append(Match(student, papers[other].header, list(parts), chance))
    return sorted(matches, key=lambda match: match.chance)


def _wrong_answers(student: StudentMarks) -> list[tuple[str, str, object]]:
    return [
        (part.label, blank.column, blank.value)
        for part in student.standardised().parts
        for blank in part.blanks
        if blank.value is not None and blank.verdict != "right"
    ]


class _Screen:
    def __init__(
        self, papers: Sequence[StoredPaper], present: Sequence[tuple[Sitting, StudentMarks]]
    ) -> None:
        self.index = AnswerIndex(papers)
        places = {paper.header.student.id: place for place, paper in enumerate(papers)}
        self._own = np.array(
            [places.get(sitting.paper.header.student.id, -1) for sitting, _ in present]
        )
        self.wrong = [_wrong_answers(student) for _, student in present]
        # With a few versions, other students say more about chance than other papers do.
        self._by_peers = len(present) > len(papers) ** 2
        self.totals = np.zeros((len(present), len(papers)), dtype=np.int16)
        # For each student, and each paper if by peers: one distribution for each exercise.
        laws: dict[tuple[int, int], list[Chances]] = {}
        for number in sorted({label[:-1] for wrong in self.wrong for label, _, _ in wrong}):
            scores, errors = self._scores(number)
            self.totals += scores
            for row in map(int, np.flatnonzero(errors)):
                for other, sample in self._samples(row, scores, errors).items():
                    laws.setdefault((row, other), []).append(np.bincount(sample) / len(sample))
        sums = [reduce(np.convolve, each) for each in laws.values()]
        self._pairs = np.zeros(max(map(len, sums), default=1))
        for law in sums:
            self._pairs[: len(law)] += law * (1 if self._by_peers else len(papers) - 1)

    def expected_pairs(self, total: int) -> float:
        """How many pairs of a student and a paper would reach this total by chance."""
        return float(self._pairs[total:].sum()) if total else 1

    def _scores(self, number: str) -> tuple[Scores, NDArray[np.int_]]:
        """One exercise's scores by student and paper, and each student's count of errors."""
        scores, errors = np.zeros_like(self.totals), np.zeros(len(self.wrong), dtype=int)
        for row, wrong in enumerate(self.wrong):
            for answer in (each for each in wrong if each[0][:-1] == number):
                errors[row] += 1
                papers = self.index.accepting(*answer[1:])
                if len(papers := papers[papers != self._own[row]]):
                    # A value that suits few papers is worth more.
                    scores[row, papers] += round(np.log2(len(self.index.papers) / len(papers))) or 1
        return scores, errors

    def _samples(self, row: int, scores: Scores, errors: NDArray[np.int_]) -> dict[int, Scores]:
        others = np.arange(len(self.index.papers)) != self._own[row]
        if not self._by_peers:
            return {-1: scores[row, others]}
        # Those who sat the same version and erred as often, or as nearly as there are.
        erred = (self._own == self._own[row]) & (errors > 0)
        least = min(errors[row], np.sort(errors[erred])[-_FEWEST_PEERS:][0])
        peers = scores[erred & (errors >= least)]
        return {int(other): peers[:, other] for other in np.flatnonzero(others)}
