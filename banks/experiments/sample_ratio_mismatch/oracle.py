from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.stats import binom, chi2, chisquare, norm, poisson

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    counts = np.ravel(binom.mean(sum(g.observed), np.array(g.intended_shares, float)))
    test = chisquare(g.observed, counts)
    return {
        **({"from_binomial": test.statistic} if len(counts) == 2 else {}),
        "expected": counts,
        "chi_squared": test.statistic,
        "p_value": test.pvalue,
        "mismatch": test.pvalue < float(g.alpha),
        "observed_share": np.average(np.arange(len(counts)) == 0, weights=g.observed),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    arms = len(g.observed)
    if slip == "even-split":
        even = expected(replace(g, intended_shares=[1 / arms] * arms))
        return {name: value for name, value in even.items() if name != "from_binomial"}
    right = expected(g)
    if slip == "one-arm":
        # The square of arm A's z-score, were its count Poisson.
        mean, variance = poisson.stats(right["expected"][0])
        statistic = (g.observed[0] - mean) ** 2 / variance
        p_value = chi2.sf(statistic, arms - 1)
    else:
        statistic = right["chi_squared"]
        p_value = norm.sf(np.sqrt(statistic))
    return {"chi_squared": statistic, "p_value": p_value, "mismatch": p_value < float(g.alpha)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    surplus = sum(step["expected"]) - sum(g.observed)
    return {"the expected counts add up to those observed": abs(surplus) < 1e-6}
