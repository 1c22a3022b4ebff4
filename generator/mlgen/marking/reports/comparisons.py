"""Whether a version, a part on one version, or a section scored lower than chance explains.

Chance is judged by dealing the students' groups out again at random. The most extreme result of
each deal sets the bar, which allows for the many comparisons and for very easy parts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]

# The share of fair classes in which some version is named; and likewise some section.
FALSE_ALARMS = 0.02
FEWEST = 5
_DEALS = 2000
# With less of its information left inside sections, a version is tied to them.
_LEAST_OVERLAP = 0.25


@dataclass(frozen=True)
class Scores:
    """A row for each student. An empty version or section is none."""

    versions: Sequence[str]
    sections: Sequence[str]
    # Shares of the points: in all, and with a column for each part, NaN where it has no mark.
    totals: Floats
    parts: Floats
    # Beside each part, the share of the points of the other exercises.
    rest: Floats


@dataclass(frozen=True)
class Group:
    name: str
    count: int
    mean: float
    # 95%, by Student's t.
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class Gap:
    group: str
    # A column of `Scores.parts`, or None for the total.
    part: int | None
    mean: float
    others: float
    # Whether versions and sections go together, so that the gap may be due to either.
    is_tied: bool


def groups(names: Sequence[str], totals: Floats) -> list[Group]:
    """Empty unless there are several."""
    from scipy.special import stdtrit  # slow, and most classes have one group

    found = []
    for name in sorted({*names} - {""}, key=lambda each: (len(each) * each.isdigit(), each)):
        own = totals[np.array(names) == name]
        mean, count, interval = float(own.mean()), len(own), None
        if count >= FEWEST:
            half = float(stdtrit(count - 1, 0.975) * own.std(ddof=1) / count**0.5)
            interval = max(mean - half, 0), min(mean + half, max(own.max(), 1))
        found.append(Group(name, count, mean, interval))
    return found if found[1:] else []


def version_gaps(scores: Scores) -> list[Gap]:
    """Totals and parts each have half of the false alarms."""
    about = scores.versions, scores.sections, FALSE_ALARMS / 2
    parts = _gaps(*about, scores.parts, scores.rest) if scores.parts.shape[1] > 1 else ()
    return [*_gaps(*about, scores.totals[:, None]), *parts]


def section_gaps(scores: Scores) -> list[Gap]:
    return [*_gaps(scores.sections, scores.versions, FALSE_ALARMS, scores.totals[:, None])]


def _gaps(
    names: Sequence[str],
    within: Sequence[str],
    level: float,
    own: Floats,
    rest: Floats | None = None,
) -> Iterator[Gap]:
    """A group is compared with others who share a stratum, or with everyone if too few do."""
    known = np.array(names) != ""
    labels, codes = np.unique(np.array(names)[known], return_inverse=True)
    _, strata = np.unique(np.array(within)[known], return_inverse=True)
    own, rest, everyone = own[known], None if rest is None else rest[known], np.zeros_like(strata)
    tested: dict[bool, list[int]] = {}
    for code, count in enumerate(np.bincount(codes)):
        if min(count, len(codes) - count) >= FEWEST:
            inside, in_all = (
                _centred(1.0 * (codes == code)[:, None], by) for by in (strata, everyone)
            )
            is_tied = (inside**2).sum() < _LEAST_OVERLAP * (in_all**2).sum()
            tested.setdefault(bool(is_tied), []).append(code)
    for is_tied, chosen in tested.items():
        by = everyone if is_tied else strata
        lows = _lows(codes, chosen, by, _residuals(own, rest, by))
        worst = lows.max(axis=(0, 2))
        for at, code in enumerate(chosen):
            for column, low in enumerate(lows[at, 0]):
                if (worst >= low - 1e-9).mean() > level / len(tested):
                    continue
                is_other = (codes != code) & np.isin(by, by[codes == code])
                mean, others = (np.nanmean(own[rows, column]) for rows in (codes == code, is_other))
                part = None if rest is None else column
                yield Gap(str(labels[code]), part, float(mean), float(others), is_tied)


def _residuals(own: Floats, rest: Floats | None, strata: Codes) -> list[Floats]:
    """A part must be low both by regression on the rest of the paper and by its gap from it.

    Regression alone allows too little for a weaker group, and the gap alone for a telling part.
    """
    if rest is None:
        return [_centred(own, strata)]
    y, x = (_centred(np.where(np.isnan(own + rest), np.nan, each), strata) for each in (own, rest))
    return [y - x * (x * y).sum(axis=0) / np.maximum((x * x).sum(axis=0), 1e-12), y - x]


def _lows(codes: Codes, chosen: Sequence[int], strata: Codes, residuals: list[Floats]) -> Floats:
    """Standard deviations below par, by group, deal and column. The first deal is the real one."""
    dice, deals = np.random.default_rng(0), np.tile(codes.astype(np.int16), (_DEALS, 1))
    for stratum in np.unique(strata):
        deals[1:, strata == stratum] = dice.permuted(deals[1:, strata == stratum], axis=1)
    sums = np.array([1.0 * (deals == code) @ np.array(residuals) for code in chosen])
    lows: Floats = (-sums / np.maximum(sums.std(axis=2, keepdims=True), 1e-6)).min(axis=1)
    return lows


def _centred(values: Floats, strata: Codes) -> Floats:
    """Less the mean of each stratum, and 0 where there is no value."""
    centred = np.zeros_like(values)
    for rows in (strata == each for each in np.unique(strata)):
        counts = np.maximum((~np.isnan(values[rows])).sum(axis=0), 1)
        centred[rows] = np.nan_to_num(values[rows] - np.nansum(values[rows], axis=0) / counts)
    return centred
