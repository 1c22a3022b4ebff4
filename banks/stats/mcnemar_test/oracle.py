from typing import Any

import numpy as np
from statsmodels.stats.contingency_tables import mcnemar

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    table = np.array(
        [[g.both_correct, g.only_first_correct], [g.only_second_correct, g.both_wrong]]
    )
    corrected, exact = mcnemar(table, exact=False, correction=True), mcnemar(table, exact=True)
    is_right = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], table.ravel(), axis=0)
    return {
        "accuracies": is_right.mean(axis=0),
        "chi_squared": corrected.statistic,
        "p_value": corrected.pvalue,
        "exact_p_value": exact.pvalue,
        "significant": exact.pvalue <= float(g.alpha),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the two p-values are close": abs(step["p_value"] - step["exact_p_value"]) < 0.02}
