from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import least_squares
from scipy.stats import logistic
from statsmodels.discrete.discrete_model import Logit

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    row, bias = np.array([[g.feature]], float), np.array([g.bias], float)
    model = Logit(np.array([g.label]), row, offset=bias, check_rank=False, hasconst=False)
    start = np.array([g.weight], float)

    def miss(weight: np.ndarray) -> Any:
        return model.predict(weight) - g.label

    # Stopped before its first step, it reports half the squared error and its gradient.
    squared = least_squares(miss, start, "3-point", max_nfev=1)
    slopes = [-model.score(start)[0], squared.grad[0]]
    logits = [
        model.predict(start - float(g.learning_rate) * slope, which="linear")[0]
        for slope in (0, *slopes)
    ]
    return {
        "logit": logits[0],
        "probability": model.predict(start)[0],
        "cross_entropy": -model.loglike(start),
        "squared_error": squared.cost,
        "entropy_gradient": slopes[0],
        "squared_gradient": slopes[1],
        "logit_changes": np.subtract(logits[1:], logits[0]),
        "new_logit": logits[1],
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right, gradients = expected(g), ("entropy_gradient", "squared_gradient")
    if slip == "base-ten":
        return {"cross_entropy": -np.log10(np.exp(-right["cross_entropy"]))}
    if slip == "no-half":
        return {name: 2 * right[name] for name in ("squared_error", "squared_gradient")}
    if slip == "sign-reversed":
        return {name: -right[name] for name in (*gradients, "logit_changes")}
    if slip == "feature-left-out":
        # With a feature of 1, the weight's gradient is the logit's.
        at_logit = expected(replace(g, weight=g.weight * g.feature, feature=1))
        return {name: at_logit[name] for name in gradients}
    return {"squared_gradient": right["squared_gradient"] / logistic.pdf(right["logit"])}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first, second = (change if g.label else -change for change in step["logit_changes"])
    return {"cross-entropy's step helps at least four times as much": first >= 4 * second >= 0}
