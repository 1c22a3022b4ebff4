"""Three distractors for an answer, placed so that their spacing does not point to it.

The gaps between the four options, and the answer's rank among them, are drawn first and apart from
each other. Only then are the gaps stretched to put an option on a slip. So a slip is offered only
when there is an option on its side of the answer.
"""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, product

from mlgen.questions.choice.scales import Lattice, Scale, size_key
from mlgen.solver.draws import Draw

OPTIONS = 4
# On a log scale, the largest option is at most about 20 times the smallest.
_LONGEST = 3
_SHRINKING = (1, 0.4, 0.1)
# A second slip may take a position that is within this share of the least gap from it.
_PULL = 0.6

# The values of one cell in the four options, the answer first.
Column = list[float]
# Where the three distractors stand, from the answer.
Positions = list[float]


@dataclass(frozen=True)
class OptionSpacing:
    """A number is one cell; a vector or a matrix has several, which move together."""

    draw: Draw
    scales: Sequence[Scale]
    slips: Sequence[Sequence[float]]
    # The sizes of the exercise's other answers, which no distractor may show.
    taken: Container[float]
    # Cells that must have these columns, by index.
    fixed: Mapping[int, Column]
    # Cells of one size stay so, which keeps a symmetric matrix symmetric.
    keeps_twins: bool

    def candidates(self) -> Iterator[list[Column]]:
        """A column for each cell, best first. A rank is passed over only if it leaves no room."""
        heights = [0, *accumulate(self._between(1, 2.2) for _ in range(OPTIONS - 1))]
        ranks = self.draw.shuffled(range(OPTIONS))
        for parts in (2, 10):
            for rank in ranks:
                positions = [each - heights[rank] for each in heights if each != heights[rank]]
                yield from self._on_slips(positions)
                if columns := self._on_fillers(positions, parts):
                    yield columns

    def _on_slips(self, positions: Positions) -> Iterator[list[Column]]:
        for slip in () if self.fixed else self.slips:
            for place in self.draw.shuffled(range(len(positions))):
                if columns := self._stretched(positions, place, slip):
                    yield columns

    def _stretched(
        self, positions: Positions, place: int, slip: Sequence[float]
    ) -> list[Column] | None:
        columns: list[Column] = []
        is_first = True
        for scale, slipped in zip(self.scales, slip, strict=True):
            if abs(slipped - scale.answer) < scale.least_gap / 3:
                # The same in every option, where it would give away a like answer elsewhere.
                if size_key(scale.answer) in self.taken:
                    return None
                columns.append([scale.answer] * OPTIONS)
                continue
            if (value := self._offered(scale, slipped)) is None:
                return None
            step = scale.offset_of(value) / positions[place]
            if (is_first and step < 0) or abs(step) > _longest_step(positions):
                return None
            is_first = False
            offsets = [step * each for each in positions]
            pins = self._second_slip(scale, offsets, step, place) | {place: value}
            tries = product((pins, {place: value}), scale.lattices[:2])
            found = (self._outwards(scale, lattice, offsets, each) for each, lattice in tries)
            if not (column := next(filter(None, found), None)):
                return None
            columns.append(column)
        return None if is_first else columns

    def _second_slip(
        self, scale: Scale, offsets: Positions, step: float, used: int
    ) -> dict[int, float]:
        for slip in self.slips if len(self.scales) == 1 else ():
            if (value := self._offered(scale, slip[0])) is not None:
                for place, offset in enumerate(offsets):
                    if place != used and abs(scale.offset_of(value) - offset) < _PULL * step:
                        return {place: value}
        return {}

    def _offered(self, scale: Scale, slipped: float) -> float | None:
        return None if size_key(slipped) in self.taken else scale.as_option(slipped)

    def _on_fillers(self, positions: Positions, parts: int) -> list[Column] | None:
        columns: list[Column] = []
        by_size: dict[float, Column] = {}
        for index, scale in enumerate(self.scales):
            if index in self.fixed:
                columns.append(self.fixed[index])
            elif self._is_structural(index):
                columns.append([scale.answer] * OPTIONS)
            elif self.keeps_twins and (twin := by_size.get(size_key(scale.answer))):
                columns.append([each if twin[0] == scale.answer else 0 - each for each in twin])
            else:
                step = self._filler_step(index, positions) * (self.draw.sign() if by_size else 1)
                steps = [step * each for each in _SHRINKING]
                steps += [-each for each in steps if by_size]
                if not (column := self._filled(scale.refined(parts), positions, steps)):
                    return None
                by_size[size_key(scale.answer)] = column
                columns.append(column)
        return columns

    def _is_structural(self, index: int) -> bool:
        """A 0 or 1 of a matrix is mostly there by its structure, which all options must share."""
        plain = [scale.answer in (0, 1) for scale in self.scales]
        return plain[index] and not all(plain)

    def _filler_step(self, index: int, positions: Positions) -> float:
        """As long as if a slip had set it, so that the spread does not tell which happened."""
        scale = self.scales[index]
        values = [value for slip in self.slips if (value := scale.as_option(slip[index]))]
        if values:
            step = abs(scale.offset_of(self.draw.choice(values)) / self.draw.choice(positions))
            if step <= _longest_step(positions):
                return step
        return self._between(0.08, 0.35)

    def _filled(self, scale: Scale, positions: Positions, steps: Sequence[float]) -> Column | None:
        for lattice, step in product(scale.lattices, steps):
            if column := self._outwards(scale, lattice, [step * each for each in positions], {}):
                return column
        return None

    def _outwards(
        self, scale: Scale, lattice: Lattice | None, offsets: Positions, pins: Mapping[int, float]
    ) -> Column | None:
        """Outwards from the answer, each value clear of the one before."""
        column = [scale.answer] * OPTIONS
        last = {-1: scale.answer, 1: scale.answer}
        for place in sorted(range(len(offsets)), key=lambda each: abs(offsets[each])):
            side = 1 if offsets[place] > 0 else -1
            start = last[side] + side * scale.least_gap
            target = scale.value_at(offsets[place])
            if place in pins:
                value = pins[place]
            elif lattice:
                value = lattice.nearest(target, start, side, self.taken)
            else:
                value = side * max(side * target, side * start)
            if side * (value - start) < -scale.least_gap / 1e6 or not scale.holds(value):
                return None
            column[place + 1] = last[side] = value
        return column

    def _between(self, low: float, high: float) -> float:
        return low + (high - low) * self.draw.integer(0, 10**9) / 10**9


def _longest_step(positions: Positions) -> float:
    return _LONGEST / (max(0, *positions) - min(0, *positions))
