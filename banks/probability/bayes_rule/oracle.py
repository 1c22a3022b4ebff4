from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn.metrics import precision_score

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    """Lay out all eight kinds of case with their shares of the population, and count."""
    truth, first, second = np.indices((2, 2, 2)).reshape(3, -1)
    shares = (
        _chance(truth, g.prior, 1 - g.prior)
        * _reading(first, truth, g.sensitivity, g.specificity)
        * _reading(second, truth, g.second_sensitivity, g.second_specificity)
    )
    both = first & (second == g.second_is_positive)
    return {
        "positive": np.average(first, weights=shares),
        "posterior": precision_score(truth, first, sample_weight=shares),
        "after_negative": np.average(truth, weights=shares * (1 - first)),
        "after_both": np.average(truth, weights=shares * both),
    }


def _chance(holds: np.ndarray, if_so: Any, if_not: Any) -> np.ndarray:
    return np.where(holds, float(if_so), float(if_not))


def _reading(
    result: np.ndarray, truth: np.ndarray, sensitivity: Any, specificity: Any
) -> np.ndarray:
    right = _chance(truth, sensitivity, specificity)
    return np.where(result == truth, right, 1 - right)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "base-rate-ignored":
        return expected(replace(g, prior=Fraction(1, 2)))
    if slip == "specificity-as-false-alarms":
        # A negative second result has no use for that test's false alarm rate.
        if g.second_specificity is not None and g.second_is_positive:
            g = replace(g, second_specificity=1 - g.second_specificity)
        return expected(replace(g, specificity=1 - g.specificity))
    if slip == "false-alarms-unweighted":
        # The alarms of the whole population all fall on those without H.
        return expected(replace(g, specificity=1 - (1 - g.specificity) / (1 - g.prior)))
    if slip == "complement-of-posterior":
        return {"after_negative": 1 - expected(g)["posterior"]}
    # A first test that is a coin toss leaves the second to update a belief alone.
    belief = {"conditional-reversed": g.sensitivity, "first-result-forgotten": g.prior}[slip]
    alone = expected(replace(g, prior=belief, sensitivity=0.5, specificity=0.5))
    changed = ["posterior", "after_both"] if slip == "conditional-reversed" else ["after_both"]
    return {name: alone[name] for name in changed}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    mean = step["positive"] * step["posterior"] + (1 - step["positive"]) * step["after_negative"]
    return {"the posteriors average to the prior": abs(mean - g.prior) < 1e-9}
