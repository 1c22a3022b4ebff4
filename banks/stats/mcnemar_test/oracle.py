from typing import Any

import numpy as np
from scipy.stats import binom, chi2, norm
from statsmodels.stats.contingency_tables import mcnemar

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    table = _table(g)
    corrected = mcnemar(table, exact=False, correction=True)
    is_right = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], table.ravel(), axis=0)
    return {
        "accuracies": is_right.mean(axis=0),
        "chi_squared": corrected.statistic,
        "p_value": corrected.pvalue,
    } | _verdict(g, mcnemar(table, exact=True).pvalue)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = _table(g)
    discordant, fewer = table[0, 1] + table[1, 0], min(table[0, 1], table[1, 0])
    statistic = mcnemar(table, exact=False, correction=slip != "no-correction").statistic
    if slip == "one-term":
        return _verdict(g, min(2 * binom.pmf(fewer, discordant, 0.5), 1))
    if slip == "one-tail":
        exact = binom.cdf(fewer, discordant, 0.5)
        return {"p_value": norm.sf(np.sqrt(statistic))} | _verdict(g, exact)
    if slip == "all-cases":
        statistic *= discordant / table.sum()
    return {"chi_squared": statistic, "p_value": chi2.sf(statistic, 1)}


def _table(g: Given) -> Any:
    return np.array([[g.both_correct, g.only_first_correct], [g.only_second_correct, g.both_wrong]])


def _verdict(g: Given, exact: float) -> dict[str, Any]:
    return {"exact_p_value": exact, "significant": exact <= float(g.alpha)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the two p-values are close": abs(step["p_value"] - step["exact_p_value"]) < 0.02}
