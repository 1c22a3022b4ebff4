from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn.linear_model import SGDRegressor

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    """The gradient and the objective are read off a step that scikit-learn takes."""
    w, x = np.array(g.weights, float), np.array(g.inputs, float)
    rate, start = float(g.learning_rate), np.append(w, float(g.bias))
    # scikit-learn never lets the penalty carry a weight past 0, so such a step is taken in part.
    times = max(1.0, 2 * rate * float(g.decay))
    gentle = replace(g, learning_rate=rate / times)
    trained = _trained(gentle, w, x[None])
    updated = start + times * (np.append(trained.coef_, trained.intercept_) - start)
    slopes = (start - updated) / rate
    idle = _trained(gentle, np.ones(1), np.zeros((g.idle_steps, 1))).coef_[0]
    # With no weights and the target as the bias, the objective and its slopes are 0.
    lowest = np.append(0 * w, float(g.target))
    return {
        # The slopes grow evenly on the way from there, so the trapezium rule is exact.
        "objective": np.trapezoid([0, slopes @ (start - lowest)]),
        "gradient": slopes[:-1],
        "new_weights": updated[:-1],
        "new_bias": updated[-1],
        "share_left": (1 + times * (idle ** (1 / g.idle_steps) - 1)) ** g.idle_steps,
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


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "no-half":
        return expected(replace(g, decay=2 * g.decay))
    if slip == "bias-penalised":
        # The bias becomes one more weight, whose input is 1.
        joined = expected(replace(g, weights=[*g.weights, g.bias], inputs=[*g.inputs, 1], bias=0))
        return {"objective": joined["objective"], "new_bias": joined["new_weights"][-1]}
    if slip == "penalty-left-out":
        plain = expected(replace(g, decay=0))
        return {name: plain[name] for name in ("gradient", "new_weights")}
    if slip == "rate-left-out":
        return {"share_left": expected(replace(g, learning_rate=1))["share_left"]}
    first_loss = 1 - expected(replace(g, idle_steps=1))["share_left"]
    return {"share_left": 1 - g.idle_steps * first_loss}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    shrinks, is_gentle = 0 < step["share_left"] < 1, 0 < g.decay * g.learning_rate < 1
    return {"gentle decay shrinks an idle weight but keeps its sign": shrinks or not is_gentle}
