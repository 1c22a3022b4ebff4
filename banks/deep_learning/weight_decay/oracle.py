from typing import Any

import autograd.numpy as np
from autograd import value_and_grad
from sklearn.linear_model import SGDRegressor

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    w, x = np.array(g.weights, float), np.array(g.inputs, float)

    def objective(weights: Any) -> Any:
        error = np.dot(weights, x) + float(g.bias) - float(g.target)
        return (error**2 + float(g.decay) * np.dot(weights, weights)) / 2

    value, gradient = value_and_grad(objective)(w)
    updated = _trained(g, w, x[None])
    return {
        "objective": value,
        "gradient": gradient,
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
