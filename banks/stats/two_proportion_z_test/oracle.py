from typing import Any

import numpy as np
from scipy.stats import chi2_contingency, norm, sem
from statsmodels.stats.proportion import proportions_ztest

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    a, b = _arms(g)
    everyone = np.concatenate([a, b])
    rates = {"difference": b.mean() - a.mean(), "pooled_rate": everyone.mean()}
    if not everyone.std():
        return rates | {"standard_error": 0}
    # statsmodels takes the second from the first, so B goes first.
    z, p_value = proportions_ztest(g.conversions[::-1], g.users[::-1])
    # Moving the null by 1 moves z by one over the standard error, even if the rates are equal.
    moved, _ = proportions_ztest(g.conversions[::-1], g.users[::-1], value=1)
    return rates | _test(g, 1 / (z - moved), z, p_value)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    a, b = _arms(g)
    difference, b_first = b.mean() - a.mean(), (g.conversions[::-1], g.users[::-1])
    if slip == "reversed":
        return {"difference": -difference, "z": proportions_ztest(g.conversions, g.users)[0]}
    if slip == "rates-averaged":
        rate = np.mean([a.mean(), b.mean()])
        z, p_value = proportions_ztest(*b_first, prop_var=rate)
        return {"pooled_rate": rate} | _test(g, difference / z, z, p_value)
    if slip == "one-sample":
        error = sem(np.concatenate([a, b]).astype(float), ddof=0)
        return _test(g, error, difference / error, 2 * norm.sf(abs(difference / error)))
    _, p_value = proportions_ztest(*b_first, alternative="larger" if difference > 0 else "smaller")
    return {"p_value": p_value, "significant": p_value <= float(g.alpha)}


def _arms(g: Given) -> list[Any]:
    return [np.arange(n) < x for x, n in zip(g.conversions, g.users, strict=True)]


def _test(g: Given, error: float, z: float, p_value: float) -> dict[str, Any]:
    return {
        "standard_error": error,
        "z": z,
        "p_value": p_value,
        "significant": p_value <= float(g.alpha),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    if "z" not in step:
        return {}
    table = [g.conversions, np.subtract(g.users, g.conversions)]
    pearson = chi2_contingency(table, correction=False).statistic
    return {"z squared is Pearson's chi-squared": abs(step["z"] ** 2 - pearson) < 1e-8}
