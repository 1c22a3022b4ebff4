"""Seeded random streams, and the draws that families make from them."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
# A decimal as text ("0.05"), so that it is exact.
Exact = int | str | Fraction


class Redraw(Exception):  # noqa: N818
    """These givens would make a poor exercise."""


def stream_seed(*path: str | int) -> int:
    """A seed of its own for each path, such as (seed, student, family, occurrence, attempt)."""
    return int.from_bytes(hashlib.sha256(json.dumps(path).encode()).digest()[:16])


class Draw:
    """A family's source of chance. `story` names the story that the numbers must suit."""

    def __init__(self, *path: str | int, story: str = "") -> None:
        # RandomState's methods are frozen across NumPy releases; Generator's are not.
        self._state = np.random.RandomState(np.random.PCG64(stream_seed(*path)))
        self.story = story

    @property
    def arrays(self) -> np.random.RandomState:
        """For a data set's columns, as in `random.arrays.normal(0, 1, rows)`."""
        return self._state

    def integer(self, low: int, high: int, step: int = 1) -> int:
        """From low to high, both included."""
        if high < low:
            raise Redraw(f"no whole number lies from {low} to {high}")
        return low + step * int(self._state.random_sample() * ((high - low) // step + 1))

    def decimal(self, low: Exact, high: Exact, step: Exact = 1) -> Fraction:
        """A multiple of `step` above low, up to and including high."""
        start, size = Fraction(low), Fraction(step)
        return start + size * self.integer(0, (Fraction(high) - start) // size)

    def among(self, *values: Exact) -> Fraction:
        """One of the listed exact numbers."""
        return Fraction(self.choice(values))

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.integer(0, len(items) - 1)]

    def chance(self, probability: float) -> bool:
        return self._state.random_sample() < probability

    def sign(self) -> int:
        return self.choice((-1, 1))

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        listed = list(items)
        return [listed[index] for index in self._state.permutation(len(listed))]

    def sample(self, items: Iterable[Item], count: int) -> list[Item]:
        """Without replacement, in random order."""
        listed = self.shuffled(items)
        if len(listed) < count:
            raise Redraw(f"cannot take {count} of {len(listed)}")
        return listed[:count]

    def split(self, whole: int, parts: int, least: int = 1) -> list[int]:
        """Whole numbers, none under `least`, that add up to `whole`."""
        slots = whole - parts * least + parts - 1
        cuts = [-1, *sorted(self.sample(range(slots), parts - 1)), slots]
        return [least + cuts[i + 1] - cuts[i] - 1 for i in range(parts)]

    def normal(self, mean: Exact, spread: Exact, step: Exact = 1) -> Fraction:
        """A normal draw, rounded to a multiple of `step`."""
        value = self._state.normal(float(Fraction(mean)), float(Fraction(spread)))
        return Fraction(step) * round(value / Fraction(step))

    def binomial(self, trials: int, probability: Exact) -> int:
        return int(self._state.binomial(trials, float(Fraction(probability))))

    def require(self, condition: bool, reason: str) -> None:
        """Draw again unless the condition holds."""
        if not condition:
            raise Redraw(reason)
