from itertools import count
from typing import Any

import numpy as np

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    # Unlisted scores are smaller, so zeros stand in for them. The new score could be any size.
    scores = np.sort([*map(float, g.scores), *[0] * (g.size - len(g.scores)), np.inf])
    second = g.second_alpha or g.alpha
    q = _quantile(scores, float(g.alpha))
    return {
        "rank": np.searchsorted(scores, q) + 1,
        "quantile": q,
        "lower": float(g.prediction) - q,
        "upper": float(g.prediction) + q,
        "coverage": np.mean(scores <= q),
        "second_finite": bool(np.isfinite(_quantile(scores, float(second)))),
        # The largest of n scores misses when the new one comes top of n + 1.
        "minimum_calibration_size": next(n for n in count(1) if 1 / (n + 1) <= float(second)),
    }


def _quantile(scores: np.ndarray, alpha: float) -> float:
    # The nudge keeps floats from pushing a whole rank up by one.
    return float(np.quantile(scores, 1 - alpha - 1e-12, method="inverted_cdf"))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    excess = step["coverage"] - float(1 - g.alpha)
    enough = g.size >= step["minimum_calibration_size"]
    return {
        "coverage is at least the target, by under 1/(n + 1)": -1e-12 < excess < 1 / (g.size + 1),
        "the interval is finite just when the set is large enough": step["second_finite"] == enough,
    }
