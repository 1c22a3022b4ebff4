from typing import Any

import numpy as np
from scipy.optimize import least_squares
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
        "probability": model.predict(start)[0],
        "cross_entropy": -model.loglike(start),
        "squared_error": squared.cost,
        "entropy_gradient": slopes[0],
        "squared_gradient": slopes[1],
        "logit_changes": np.subtract(logits[1:], logits[0]),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first, second = (change if g.label else -change for change in step["logit_changes"])
    return {"both steps help, cross-entropy's at least four times as much": first >= 4 * second > 0}
