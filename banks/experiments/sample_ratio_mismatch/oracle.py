from typing import Any

import numpy as np
from scipy.stats import binom, chisquare

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    counts = np.ravel(binom.mean(sum(g.observed), np.array(g.intended_shares, float)))
    test = chisquare(g.observed, counts)
    return {
        "expected": counts,
        "chi_squared": test.statistic,
        "p_value": test.pvalue,
        "mismatch": test.pvalue < float(g.alpha),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    surplus = sum(step["expected"]) - sum(g.observed)
    return {"the expected counts add up to those observed": abs(surplus) < 1e-6}
