"""Each answer box of a family, followed through the variants of a simulated class."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from mlgen.families.answers import step_name
from mlgen.families.variant import Variant
from mlgen.model.acceptance import accepted_ranges, accepts
from mlgen.model.exercise import Blank, Json
from mlgen.solver.sheet_entries import Answer, Decision

Numbers = NDArray[np.float64]
# How far above one in k a fixed rule may be right, in a decision among k options.
_ABOVE_CHANCE = 0.15
_PLAIN_WORDS = {True: "yes", False: "no"}


@dataclass(frozen=True)
class Box:
    part: int
    place: int
    # One of each for every variant.
    solved: list[Answer]
    blanks: list[Blank]

    def __str__(self) -> str:
        # A question file's answer may have no name, and is then known by its place.
        name = "" if "." in self.step else f" ('{self.step}')"
        return f"part ({ascii_lowercase[self.part]}), box {self.place + 1}{name}"

    @property
    def step(self) -> str:
        return step_name(self.solved[0])

    @property
    def is_decision(self) -> bool:
        return self.blanks[0].kind == "choice"

    @property
    def is_number(self) -> bool:
        return self.blanks[0].kind in ("number", "count")

    @cached_property
    def answers(self) -> list[Json]:
        return [blank.answer for blank in self.blanks]

    @cached_property
    def ranges(self) -> Numbers:
        """For a single number, a row of the middles of its ranges and one of their half widths."""
        return np.array([accepted_ranges(blank)[0] for blank in self.blanks], float).T

    @cached_property
    def _offered(self) -> list[tuple[str | bool, ...]]:
        return [each.options for each in self.solved if isinstance(each, Decision)]

    @cached_property
    def choices(self) -> list[str]:
        """A decision's right options, by their places if the options themselves vary."""
        if len(set(map(frozenset, self._offered))) == 1:
            return [f"'{_PLAIN_WORDS.get(each, each)}'" for each in self.answers]
        pairs = zip(self._offered, self.answers, strict=True)
        return [f"option {options.index(answer) + 1}" for options, answer in pairs]

    @cached_property
    def chance(self) -> float:
        """One in k. One option that is never right, such as a tie, is not counted."""
        offered = max(map(len, self._offered))
        return 1 / max(offered - (len(set(self.choices)) < offered), 2)

    @property
    def most_by_rule(self) -> float:
        return self.chance + _ABOVE_CHANCE

    def share_accepted(self, responses: Iterable[Json]) -> float:
        """A response for each variant from the first on, or None where the student has none."""
        pairs = zip(self.blanks, responses, strict=False)
        return float(np.mean([each is not None and accepts(blank, each) for blank, each in pairs]))


def judged_boxes(variants: Sequence[Variant]) -> list[Box]:
    """In the paper's order, but for those that a user's own family declares constant."""
    family = variants[0].family
    boxes = [
        Box(
            part,
            place,
            [each.sheet.questions[part].answers[place] for each in variants],
            [each.blanks[part][place] for each in variants],
        )
        for part, blanks in enumerate(variants[0].blanks)
        for place in range(len(blanks))
    ]
    exempt = () if family.listing.is_built_in else family.metadata.constant_answers
    return [box for box in boxes if box.step not in exempt]
