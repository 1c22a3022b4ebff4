from typing import Any

import numpy as np
from scipy.stats import linregress, zscore

from .family import Given


def _sample(g: Given) -> Any:
    """Four points with no correlation and unit variances, stretched to have the given moments."""
    moments = [[g.covariate_variance, g.covariance], [g.covariance, g.outcome_variance]]
    spreads, axes = np.linalg.eigh(np.array(moments, float))
    return axes * np.sqrt(spreads.clip(0)) @ [[1, 1, -1, -1], [1, -1, 1, -1]]


def _saved(g: Given, noise: float, noise_before: float) -> Any:
    sizes = np.arange(1, g.sample_size + 1)
    is_as_precise = noise / sizes <= noise_before / g.sample_size * (1 + 1e-10)
    return g.sample_size - sizes[is_as_precise][0]


def expected(g: Given) -> dict[str, Any]:
    x, y = _sample(g)
    fit = linregress(x, y)
    variance = np.var(y - fit.slope * x)
    found = {
        "theta": fit.slope,
        "correlation": fit.rvalue,
        "variance_ratio": variance / np.var(y),
        "adjusted_variance": variance,
    }
    if variance < 1e-12 * np.var(y):
        return found
    return found | {
        "saved": _saved(g, variance, np.var(y)),
        "effective_sample_multiplier": np.var(y) / variance,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    x, y = _sample(g)
    fit = linregress(x, y)
    if slip == "wrong-variance":
        return {"theta": linregress(y, x).slope}
    if slip == "no-root":
        return {"correlation": np.mean(x / np.var(x) * y / np.var(y))}
    if slip == "not-squared":
        # Half the variance of the gap between two standard scores is 1 - r.
        left = np.var(zscore(x) - zscore(y)) / 2
        return {"variance_ratio": left, "adjusted_variance": left * np.var(y)}
    return {"saved": _saved(g, np.std(y - fit.slope * x), np.std(y))}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the variance never rises": 0 <= step["adjusted_variance"] <= g.outcome_variance}
