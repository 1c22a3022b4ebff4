"""How well a student's answers fit a paper, as against a paper that they never saw.

A fit is in bits: 10 means that the answers are 1,000 times likelier if they were meant for this
paper. The student's skill is unknown, so the likelihood is averaged over several.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from mlgen.marking.answer_index import AnswerIndex
from mlgen.marking.marker import TOO_FEW_FIGURES
from mlgen.model.exercise import Blank
from mlgen.model.manifest import StoredPaper
from mlgen.model.marks import BlankMark, PartMark
from mlgen.model.order import standard_label
from mlgen.questions.registry import kind_of

Floats = NDArray[np.float64]

_SKILLS = np.array([0.2, 0.4, 0.6, 0.8, 0.95])[:, np.newaxis]
# How often an answer to one paper is right on another, until the papers themselves show it.
_CHANCES = {"count": 0.15, "number": 0.04, "letters": 0.1, "word": 0.5, "expression": 0.04}
_CHANCE_OF_SEVERAL_NUMBERS = 0.01
_WORTH_IN_PAPERS = 8
_CHANCE_OF_A_SLIP = 0.1
# An answer that follows from an earlier one mostly repeats its evidence.
_FOLLOWED_WEIGHT = 0.3
# Flawless scripts are commoner than any one skill would make them.
_IF_PERFECT = 3


@dataclass(frozen=True)
class Trial:
    """A submission marked on one paper."""

    paper: StoredPaper
    parts: list[PartMark]
    # To that paper, and to each paper of the index.
    fit: float
    fits: Floats
    # The answers that can show it to be another assignment's, and their fit alone.
    telling: list[PartMark]
    telling_fit: float

    @property
    def total(self) -> tuple[float, float]:
        points, most = zip(*((part.points, part.counted_max) for part in self.parts), strict=True)
        return round(sum(points), 6), round(sum(most), 6)


def readable(parts: Sequence[PartMark]) -> list[BlankMark]:
    return [blank for part in parts for blank in part.blanks if blank.value is not None]


def trial_on(paper: StoredPaper, parts: list[PartMark], index: AnswerIndex) -> Trial:
    blanks, place = readable(parts), index.place_by_code[paper.header.code]
    hits = np.zeros((len(blanks), len(index.papers)))
    standard = [standard_label(blank.column, paper.header.order) for blank in blanks]
    for row, blank in enumerate(blanks):
        hits[row, index.accepting(standard[row], blank.value)] = 1
    usual = np.array([_usual_chance(index.blank(column, place)) for column in standard])
    others = np.maximum(hits.sum(axis=1) - 1, 0)
    chances = (others + _WORTH_IN_PAPERS * usual) / (len(index.papers) - 1 + _WORTH_IN_PAPERS)
    fits = _bits(blanks, hits, chances) + _IF_PERFECT * hits.all(axis=0) * bool(blanks)
    # Most wrong options are known mistakes on every version, so they cannot tell one from another.
    is_typed = [not index.blank(column, place).options for column in standard]
    fit = _own_bits(blanks, chances, is_typed)
    telling = [part for part in parts if _is_telling(part, paper)]
    columns = {blank.column for blank in readable(telling)}
    kept = [at for at, blank in enumerate(blanks) if blank.column in columns]
    telling_fit = fit
    if len(kept) < len(blanks) or not all(is_typed):
        telling_fit = _own_bits(readable(telling), chances[kept], [True] * len(kept))
    return Trial(paper, parts, fit, fits, telling, telling_fit)


def _is_telling(part: PartMark, paper: StoredPaper) -> bool:
    """An instructor's own question may be of any difficulty, so only drawn numbers count."""
    place = int(part.label[:-1]) - 1
    if not kind_of(paper.header.slots[place]).is_from_file:
        return True
    is_drawn = any(paper.header.fingerprints[place])
    return is_drawn and not any(isinstance(blank.value, str) for blank in part.blanks)


def _own_bits(
    blanks: Sequence[BlankMark], chances: Floats, do_slips_count: Sequence[bool]
) -> float:
    """A known mistake on this paper's numbers shows that it was sat, as a right answer does."""
    right = np.array([blank.verdict == "right" for blank in blanks], dtype=bool)
    pairs = zip(blanks, do_slips_count, strict=True)
    near = [counts and (b.verdict == "slip" or b.note == TOO_FEW_FIGURES) for b, counts in pairs]
    chances = np.where(near, np.maximum(chances, _CHANCE_OF_A_SLIP), chances)
    hits = (right | np.array(near, dtype=bool))[:, np.newaxis].astype(float)
    return float(_bits(blanks, hits, chances)[0]) + _IF_PERFECT * bool(blanks and right.all())


def _usual_chance(blank: Blank) -> float:
    if blank.kind == "choice":
        return 1 / len(blank.options)
    return _CHANCES.get(blank.kind, _CHANCE_OF_SEVERAL_NUMBERS)


def _bits(blanks: Sequence[BlankMark], hits: Floats, chances: Floats) -> Floats:
    is_weak = [blank.verdict in ("follow-through", "review") for blank in blanks]
    weights = np.where(is_weak, _FOLLOWED_WEIGHT, 1)
    if_wrong = np.log2(1 - _SKILLS) * weights
    if_right = np.log2(_SKILLS / chances + 1 - _SKILLS) * weights
    by_skill = (if_right - if_wrong) @ hits + if_wrong.sum(axis=1, keepdims=True)
    return np.asarray(np.logaddexp2.reduce(by_skill, axis=0) - np.log2(len(_SKILLS)))
