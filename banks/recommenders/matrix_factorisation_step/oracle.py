"""The prediction and its error have no independent route: none of the libraries has this model,
so it is restated here. The updates come from differentiating its loss automatically."""

from typing import Any

import autograd.numpy as np
from autograd import grad
from msgspec.structs import replace

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    size = len(g.user_factors)
    start = np.array(list(map(float, [g.user_bias, g.item_bias, *g.user_factors, *g.item_factors])))

    def predict(theta: Any) -> Any:
        return float(g.global_mean) + np.sum(theta[:2]) + theta[2 : 2 + size] @ theta[2 + size :]

    def loss(theta: Any) -> Any:
        return ((float(g.rating) - predict(theta)) ** 2 + float(g.penalty) * theta @ theta) / 2

    moved = start - float(g.learning_rate) * grad(loss)(start)
    return {
        "prediction": predict(start),
        "error": float(g.rating) - predict(start),
        "new_biases": moved[:2],
        "new_user_factors": moved[2 : 2 + size],
        "new_item_factors": moved[2 + size :],
        "new_error": float(g.rating) - predict(moved),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "no-penalty":
        return expected(replace(g, penalty=0))
    if slip == "no-half":  # twice the gradient makes the step of twice the rate
        return expected(replace(g, learning_rate=2 * g.learning_rate))
    if slip == "no-biases":
        wrong = expected(replace(g, global_mean=g.global_mean - g.user_bias - g.item_bias))
        return {name: value for name, value in wrong.items() if name != "new_error"}
    right = expected(g)
    moved = replace(g, user_factors=right["new_user_factors"])
    # The rating that leaves the error as it was.
    moved = replace(moved, rating=expected(moved)["prediction"] + right["error"])
    return {"new_item_factors": expected(moved)["new_item_factors"]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    b, c = step["new_biases"]
    gap = (g.user_bias - g.item_bias) * (1 - g.learning_rate * g.penalty)
    return {"only the penalty changes the gap between the biases": abs(b - c - gap) < 1e-9}
