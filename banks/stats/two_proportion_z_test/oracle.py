from typing import Any

import numpy as np
from scipy.stats import chi2_contingency
from statsmodels.stats.proportion import proportions_ztest

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    # statsmodels takes the second from the first, so B goes first.
    z, p_value = proportions_ztest(np.array(g.conversions[::-1]), np.array(g.users[::-1]))
    a, b = (np.arange(n) < x for x, n in zip(g.conversions, g.users, strict=True))
    difference = b.mean() - a.mean()
    return {
        "difference": difference,
        "pooled_rate": np.concatenate([a, b]).mean(),
        "standard_error": difference / z,
        "z": z,
        "p_value": p_value,
        "significant": p_value <= float(g.alpha),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    table = [g.conversions, np.subtract(g.users, g.conversions)]
    pearson = chi2_contingency(table, correction=False).statistic
    return {"z squared is Pearson's chi-squared": abs(step["z"] ** 2 - pearson) < 1e-8}
