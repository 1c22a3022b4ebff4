from typing import Any

import numpy as np
from scipy.stats import multivariate_normal
from statsmodels.stats.moment_helpers import cov2corr

from .family import Given

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(120)


def expected(g: Given) -> dict[str, Any]:
    """Integrates the joint density along the observed line, on each side of the threshold."""
    mean, covariance = np.array(g.mean, float), np.array(g.covariance, float)
    threshold = mean[0] if g.threshold is None else float(g.threshold)
    correlations, spreads = cov2corr(covariance, return_std=True)
    distances = 6 * spreads[0] * (_NODES + 1)
    first = np.concatenate([threshold - distances, threshold + distances])
    line = np.column_stack([first, np.full_like(first, float(g.observed_second))])
    mass = multivariate_normal.pdf(line, mean, covariance) * np.tile(_WEIGHTS, 2)
    centre = np.average(first, weights=mass)
    variance = np.average((first - centre) ** 2, weights=mass)
    return {
        "correlation": correlations[0, 1],
        "conditional_mean": centre,
        "conditional_variance": variance,
        "chance_above": np.average(first > threshold, weights=mass),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"observing shrinks the variance": 0 < step["conditional_variance"] < g.covariance[0][0]}
