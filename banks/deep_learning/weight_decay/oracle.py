from typing import Any

import numpy as np
from sklearn.linear_model import SGDRegressor

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    """The gradient and the objective are read off a step that scikit-learn takes."""
    w, x = np.array(g.weights, float), np.array(g.inputs, float)
    updated, start = _trained(g, w, x[None]), np.append(w, float(g.bias))
    slopes = (start - np.append(updated.coef_, updated.intercept_)) / float(g.learning_rate)
    # With no weights and the target as the bias, the objective and its slopes are 0.
    lowest = np.append(0 * w, float(g.target))
    return {
        # The slopes grow evenly on the way from there, so the trapezium rule is exact.
        "objective": np.trapezoid([0, slopes @ (start - lowest)]),
        "gradient": slopes[:-1],
        "new_weights": updated.coef_,
        "new_bias": updated.intercept_[0],
        "share_left": _trained(g, np.ones(1), np.zeros((g.idle_steps, 1))).coef_[0],
    }


def _trained(g: Given, start: Any, examples: Any) -> Any:
    """One update for each example."""
    model = SGDRegressor(
        alpha=float(g.decay),
        learning_rate="constant",
        eta0=float(g.learning_rate),
        max_iter=1,
        tol=None,
        shuffle=False,
    )
    targets = np.full(len(examples), float(g.target))
    return model.fit(examples, targets, coef_init=start.copy(), intercept_init=[float(g.bias)])


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"an idle weight shrinks but keeps its sign": 0 < step["share_left"] < 1}
