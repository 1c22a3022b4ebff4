from typing import Any

import numpy as np
from scipy.stats import chi2_contingency, norm, sem
from statsmodels.stats.proportion import proportions_ztest

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    # statsmodels takes the second from the first, so B goes first.
    z, p_value = proportions_ztest(g.conversions[::-1], g.users[::-1])
    a, b = _arms(g)
    difference = b.mean() - a.mean()
    rates = {"difference": difference, "pooled_rate": np.concatenate([a, b]).mean()}
    return rates | _test(g, difference, z, p_value)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    a, b = _arms(g)
    difference, b_first = b.mean() - a.mean(), (g.conversions[::-1], g.users[::-1])
    if slip == "reversed":
        return {"difference": -difference, "z": proportions_ztest(g.conversions, g.users)[0]}
    if slip == "rates-averaged":
        rate = np.mean([a.mean(), b.mean()])
        z, p_value = proportions_ztest(*b_first, prop_var=rate)
        return {"pooled_rate": rate} | _test(g, difference, z, p_value)
    if slip == "one-sample":
        z = difference / sem(np.concatenate([a, b]).astype(float), ddof=0)
        return _test(g, difference, z, 2 * norm.sf(abs(z)))
    side = "larger" if difference > 0 else "smaller"
    return _test(g, difference, *proportions_ztest(*b_first, alternative=side))


def _arms(g: Given) -> list[Any]:
    return [np.arange(n) < x for x, n in zip(g.conversions, g.users, strict=True)]


def _test(g: Given, difference: float, z: float, p_value: float) -> dict[str, Any]:
    return {
        "standard_error": difference / z,
        "z": z,
        "p_value": p_value,
        "significant": p_value <= float(g.alpha),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    table = [g.conversions, np.subtract(g.users, g.conversions)]
    pearson = chi2_contingency(table, correction=False).statistic
    return {"z squared is Pearson's chi-squared": abs(step["z"] ** 2 - pearson) < 1e-8}
