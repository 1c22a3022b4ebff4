from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.linear_model import Perceptron

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    points, labels = np.array(g.points, float), np.array(g.labels)
    model = Perceptron(eta0=float(g.learning_rate), shuffle=False)
    model.coef_, model.intercept_ = np.array([g.weights], float), np.array([g.bias], float)
    scores, updated = [], []
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for i, point in enumerate(points):
            scores.append(model.coef_[0] @ point + model.intercept_[0])
            bias = model.intercept_[0]
            model.partial_fit(point[None], labels[i : i + 1], classes=None if i else [-1, 1])
            if model.intercept_[0] != bias:
                updated.append(model.coef_[0].copy())
        final = model.decision_function(points)
    return {
        "scores": scores,
        "new_weights": updated,
        "final_weights": model.coef_[0],
        "final_bias": model.intercept_[0],
        "remaining": np.count_nonzero(np.sign(final) != labels),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    net = sum(y for y, mistake in zip(g.labels, step["mistakes"], strict=True) if mistake)
    moved = step["final_bias"] - g.bias
    return {"the bias moves by the labels of the mistakes": moved == g.learning_rate * net}
