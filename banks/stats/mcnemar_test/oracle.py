from typing import Any

import numpy as np
from scipy.special import comb
from scipy.stats import binom, chi2, norm
from statsmodels.stats.contingency_tables import mcnemar

from .family import MOST_BY_HAND, Given


def expected(g: Given) -> dict[str, Any]:
    table = _table(g)
    is_right = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], table.ravel(), axis=0)
    found = {"accuracies": is_right.mean(axis=0)} | _verdict(g, mcnemar(table, exact=True).pvalue)
    fewer, more = sorted([table[0, 1], table[1, 0]])
    if fewer + more <= MOST_BY_HAND:
        found["ways"] = comb(fewer + more, np.arange(fewer + 1))
    if more:
        # With no gap to correct, statsmodels would correct it to -1.
        corrected = mcnemar(table, exact=False, correction=fewer < more)
        found |= {"chi_squared": corrected.statistic, "p_value": corrected.pvalue}
    return found


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = _table(g)
    discordant, fewer = table[0, 1] + table[1, 0], min(table[0, 1], table[1, 0])
    corrects = slip != "no-correction" and 2 * fewer < discordant
    statistic = mcnemar(table, exact=False, correction=corrects).statistic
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
    exact = step["exact_p_value"]
    return {"the two p-values are close": abs(step.get("p_value", exact) - exact) < 0.025}
