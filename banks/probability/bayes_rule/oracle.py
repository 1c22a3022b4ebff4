from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn.metrics import precision_score

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    """Lay out all eight kinds of case with their shares of the population, and count."""
    truth, first, second = np.indices((2, 2, 2)).reshape(3, -1)
    has_second = g.second_sensitivity is not None
    rates = (g.second_sensitivity, g.second_specificity) if has_second else (0.5, 0.5)
    shares = (
        _chance(truth, g.prior, 1 - g.prior)
        * _reading(first, truth, g.sensitivity, g.specificity)
        * _reading(second, truth, *rates)
    )
    seen = {
        "after_negative": shares * (1 - first),
        "after_both": shares * (first & (second == g.second_is_positive)) * has_second,
    }
    return {
        "positive": np.average(first, weights=shares),
        "posterior": precision_score(truth, first, sample_weight=shares),
    } | {name: np.average(truth, weights=cases) for name, cases in seen.items() if cases.any()}


def _chance(holds: np.ndarray, if_so: Any, if_not: Any) -> np.ndarray:
    return np.where(holds, float(if_so), float(if_not))


def _reading(
    result: np.ndarray, truth: np.ndarray, sensitivity: Any, specificity: Any
) -> np.ndarray:
    right = _chance(truth, sensitivity, specificity)
    return np.where(result == truth, right, 1 - right)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    asked = expected(g)
    return {name: value for name, value in _mistaken(g, slip).items() if name in asked}


def _mistaken(g: Given, slip: str) -> dict[str, Any]:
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
    return {name: alone[name] for name in changed if name in alone}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    after_negative = step.get("after_negative", 0)
    mean = step["positive"] * step["posterior"] + (1 - step["positive"]) * after_negative
    return {"the posteriors average to the prior": abs(mean - g.prior) < 1e-9}
