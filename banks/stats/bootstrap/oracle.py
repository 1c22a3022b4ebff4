from typing import Any

import numpy as np
from scipy.stats import binom, poisson, tstd

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    sizes, replicates = np.array(g.sample_sizes), np.array(g.replicates, float)
    # Floats put 0.025 a hair too high, which would move a rank up by one.
    levels = 0.5 + np.array([-0.5, 0.5]) * float(g.confidence) - 1e-12
    lower, upper = np.quantile(np.arange(g.replicate_count) + 1, levels, method="inverted_cdf")
    return {
        "left_out_probabilities": binom.pmf(0, sizes, 1 / sizes),
        "limit": poisson.pmf(0, 1),
        "mean": replicates.mean(),
        "standard_error": tstd(replicates),
        "lower_rank": lower,
        "upper_rank": upper,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    span = step["upper_rank"] - step["lower_rank"]
    return {
        "the limit is approached from below": max(step["left_out_probabilities"]) < step["limit"],
        "the ranks span the stated share": abs(span - g.confidence * g.replicate_count) < 1,
    }
