"""How well one glance at the givens predicts a decision, on variants that it was not fitted to."""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice

import numpy as np
from numpy.typing import NDArray

from mlgen.checks.given_columns import GivenColumns
from mlgen.model.exercise import Json

Codes = NDArray[np.intp]
_CUTS = np.linspace(0.05, 0.95, 19)
# Pairs grow with the square of this, and nobody glances through a longer table.
_MOST_COMPARED = 40
# A label with more values than this is a name, not a category.
_MOST_OUTCOMES = 24
_BY_STORY = ", with a rule for each story,"


class Glances:
    """Each glance sorts the variants into a few outcomes, and guesses the commonest answer."""

    def __init__(self, givens: GivenColumns) -> None:
        self._stories = _codes(givens.stories)
        found = {name: seen for name, seen in _glances(givens) if seen.max() < _MOST_OUTCOMES}
        self._names = list(found)
        self._seen = np.array(list(found.values()), np.intp)

    def best(self, answers: Sequence[Json]) -> Iterator[tuple[float, str]]:
        """The share that the best glance gets right: alone, then with a rule for each story."""
        right, stories = _codes(answers), self._stories.max() + 1
        for seen, how in ((self._seen, ""), (self._seen * stories + self._stories, _BY_STORY)):
            share, index = _held_out_share(seen, right)
            yield share, self._names[index] + how


def _glances(givens: GivenColumns) -> Iterator[tuple[str, Codes]]:
    yield "the story", _codes(givens.stories)
    for name, labels in givens.labels.items():
        yield name, _codes(labels)
    numbers = givens.numbers | givens.summaries
    for name, values in numbers.items():
        known = values[~np.isnan(values)]
        for cut in np.unique(np.quantile(known, _CUTS, method="lower")) if len(known) else ():
            yield f"whether {name} is above {cut:.4g}", (values > cut).astype(np.intp)
    compared = [*islice(givens.numbers, _MOST_COMPARED), *islice(givens.summaries, _MOST_COMPARED)]
    for one, other in combinations(compared, 2):
        a, b = numbers[one], numbers[other]
        yield f"whether {one} is above {other}", (a > b).astype(np.intp) + (a >= b)
    for name, values in givens.positions.items():
        yield name, values.astype(np.intp)


def _codes(values: Sequence[Json]) -> Codes:
    return np.unique(list(map(str, values)), return_inverse=True)[1]


def _held_out_share(seen: Codes, right: Codes) -> tuple[float, int]:
    """The first half of the variants chooses the glance and its guesses; the second tests it."""
    half, outcomes, options = len(right) // 2, seen.max() + 1, right.max() + 1
    cells = (np.arange(len(seen))[:, None] * outcomes + seen[:, :half]) * options + right[:half]
    counts = np.bincount(cells.ravel(), minlength=len(seen) * outcomes * options)
    tables = counts.reshape(len(seen), outcomes, options)
    best = int(tables.max(2).sum(1).argmax())
    guesses = tables[best].argmax(1)[seen[best, half:]]
    return float((guesses == right[half:]).mean()), best
