from itertools import count
from typing import Any

import numpy as np

from .family import Given

# Keeps floats from pushing a whole rank up by one.
_NUDGE = 1e-12


def expected(g: Given) -> dict[str, Any]:
    scores, second = _scores(g), float(g.second_alpha or g.alpha)
    ranks = np.arange(len(scores)) + 1
    return {
        **_answers(g, scores, _NUDGE),
        "rank_unrounded": np.quantile(
            ranks, float(1 - g.alpha), method="interpolated_inverted_cdf"
        ),
        # The largest of n scores misses when the new one comes top of n + 1.
        "minimum_calibration_size": next(n for n in count(1) if 1 / (n + 1) <= second),
    }


def _scores(g: Given) -> np.ndarray:
    """Unlisted scores are smaller, so -1 stands in for them. The new score could be any size."""
    return np.sort([*map(float, g.scores), *[-1] * (g.size - len(g.scores)), np.inf])


def _answers(g: Given, scores: np.ndarray, shortfall: float) -> dict[str, Any]:
    """Each quantile is the least score that covers its level, less the shortfall."""
    levels = 1 - np.array([g.alpha, g.second_alpha or g.alpha], float) - shortfall
    ranks = np.arange(len(scores)) + 1
    rank, second = np.quantile(ranks, levels, method="inverted_cdf")
    q, second_q = np.quantile(scores, levels, method="inverted_cdf")
    found = {"rank": rank, "finite": bool(np.isfinite(q)), "coverage": np.mean(ranks <= rank)}
    if np.isinf(q):
        found["unbounded"] = "whole-line"
    elif q >= 0:
        found |= {"quantile": q, "lower": float(g.prediction) - q, "upper": float(g.prediction) + q}
    if g.second_alpha:
        found |= {"second_rank": second, "second_finite": bool(np.isfinite(second_q))}
    return found


def slipped(g: Given, slip: str) -> dict[str, Any]:
    scores = _scores(g)
    if slip == "n-for-n-plus-one":
        return _answers(g, scores[:-1], _NUDGE)
    if slip == "rounded-down":
        return _answers(g, scores, 1 / len(scores) - _NUDGE)
    right = expected(g)
    if slip == "half-width":
        return {end: (right[end] + float(g.prediction)) / 2 for end in ("lower", "upper")}
    if slip == "nominal-coverage":
        return {"coverage": 1 - g.alpha}
    return {"minimum_calibration_size": right["minimum_calibration_size"] + 1}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    excess = step["coverage"] - float(1 - g.alpha)
    enough = g.size >= step["minimum_calibration_size"]
    finite = step["second_finite" if g.second_alpha else "finite"]
    return {
        "coverage is at least the target, by under 1/(n + 1)": -1e-12 < excess < 1 / (g.size + 1),
        "the interval is finite just when the set is large enough": finite == enough,
    }
