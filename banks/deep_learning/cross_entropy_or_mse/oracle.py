from typing import Any

import autograd.numpy as np
from autograd import value_and_grad
from autograd.scipy.special import expit

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    def logit(weight: Any) -> Any:
        return weight * float(g.feature) + float(g.bias)

    def probability(weight: Any) -> Any:
        return expit(logit(weight))

    def cross_entropy(weight: Any) -> Any:
        p = probability(weight)
        return -(g.label * np.log(p) + (1 - g.label) * np.log1p(-p))

    start = float(g.weight)
    entropy, steep = value_and_grad(cross_entropy)(start)
    squared, flat = value_and_grad(lambda w: np.square(g.label - probability(w)) / 2)(start)
    stepped = start - float(g.learning_rate) * np.array([steep, flat])
    return {
        "probability": probability(start),
        "cross_entropy": entropy,
        "squared_error": squared,
        "entropy_gradient": steep,
        "squared_gradient": flat,
        "logit_changes": logit(stepped) - logit(start),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first, second = (change if g.label else -change for change in step["logit_changes"])
    return {"both steps help, cross-entropy's at least four times as much": first >= 4 * second > 0}
