from typing import Any

import numpy as np
from scipy.stats import multivariate_normal, norm
from statsmodels.stats.moment_helpers import cov2corr

from .family import Given

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(120)


def expected(g: Given) -> dict[str, Any]:
    """Integrates the joint density along the observed line, on each side of the threshold."""
    mean, covariance = np.array(g.mean, float), np.array(g.covariance, float)
    threshold = _threshold(g)
    correlations, spreads = cov2corr(covariance, return_std=True)
    distances = 6 * spreads[0] * (_NODES + 1)
    first = np.concatenate([threshold - distances, threshold + distances])
    seen = np.array([g.observed_second, *(g.observed_others or [])], float)
    line = np.column_stack([first, np.tile(seen, (len(first), 1))])
    mass = multivariate_normal.pdf(line, mean, covariance) * np.tile(_WEIGHTS, 2)
    centre = np.average(first, weights=mass)
    variance = np.average((first - centre) ** 2, weights=mass)
    return {
        "correlation": correlations[0, 1],
        "conditional_mean": centre,
        "conditional_variance": variance,
        "chance_above": np.average(first > threshold, weights=mass),
    }


def _threshold(g: Given) -> float:
    return float(g.mean[0] if g.threshold is None else g.threshold)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right, covariance = expected(g), np.array(g.covariance, float)
    mean, variance = right["conditional_mean"], right["conditional_variance"]
    # Each variable's slope on the other, read from its row of the precision matrix.
    precision = np.linalg.inv(covariance)
    slopes, reverse_slope = -precision[0, 1:] / precision[0, 0], -precision[1, 0] / precision[1, 1]
    if slip == "wrong-divisor":
        mean = float(g.mean[0]) + reverse_slope * float(g.observed_second - g.mean[1])
        variance = covariance[0, 0] - reverse_slope * covariance[0, 1]
    elif slip == "not-centred":
        mean += slopes @ np.array(g.mean[1:], float)
    elif slip == "variance-unchanged":
        variance = covariance[0, 0]
    answers = {"conditional_mean": mean, "conditional_variance": variance}
    if variance > 1e-9:  # the wrong divisor can leave none, and then the student is stuck
        spread = variance if slip == "no-root" else np.sqrt(variance)
        answers["chance_above"] = norm.sf(_threshold(g), mean, spread)
    return answers


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    left = step["conditional_variance"]
    return {"observing never adds variance": 0 < left <= float(g.covariance[0][0])}
