from typing import Any

import numpy as np
from scipy.stats import linregress

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    moments = [[g.covariate_variance, g.covariance], [g.covariance, g.outcome_variance]]
    # Four points with no correlation and unit variances, stretched to have the given moments.
    x, y = np.linalg.cholesky(np.array(moments, float)) @ [[1, 1, -1, -1], [1, -1, 1, -1]]
    fit = linregress(x, y)
    variance = np.var(y - fit.slope * x)
    sizes = np.arange(1, g.sample_size + 1)
    is_as_precise = variance / sizes <= np.var(y) / g.sample_size * (1 + 1e-10)
    return {
        "theta": fit.slope,
        "correlation": fit.rvalue,
        "variance_ratio": variance / np.var(y),
        "adjusted_variance": variance,
        "saved": g.sample_size - sizes[is_as_precise][0],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the variance falls": 0 < step["adjusted_variance"] < g.outcome_variance}
