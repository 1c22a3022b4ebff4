from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn import config_context
from sklearn.linear_model import Perceptron

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    path = _one_pass(g)
    moved = np.diff(path, axis=0).any(axis=1)
    updates = {"new_weights": path[1:][moved, :-1], "new_bias": path[1:][moved, -1]}
    return _answers(g, path) | {"mistakes": moved} | (updates if moved.any() else {})


def _one_pass(g: Given, *, fit_intercept: bool = True, zero_passes: bool = False) -> np.ndarray:
    """The weights and bias at the start, and after each point."""
    model = Perceptron(eta0=float(g.learning_rate), shuffle=False, fit_intercept=fit_intercept)
    model.coef_, model.intercept_ = np.array([g.weights], float), np.array([g.bias], float)
    path = [np.append(model.coef_, model.intercept_)]
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for point, label in zip(np.array(g.points, float), g.labels, strict=True):
            if not (zero_passes and path[-1] @ [*point, 1] == 0):
                model.partial_fit(point[None], [label], classes=[-1, 1])
            path.append(np.append(model.coef_, model.intercept_))
    return np.array(path)


def _answers(g: Given, path: np.ndarray) -> dict[str, Any]:
    scores = path @ np.array([[*point, 1] for point in g.points], float).T
    wrong = np.sign(scores[-1]) != g.labels
    return {
        "scores": scores.diagonal(),
        "final_weights": path[-1, :-1],
        "final_bias": path[-1, -1],
        "numbers": np.arange(len(wrong)) + 1,
        "final_scores": scores[-1],
        "wrong": wrong,
        "remaining": np.count_nonzero(wrong),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "stale-weights":
        # Each point then makes the change that it would make if it came first.
        alone = [
            _one_pass(replace(g, points=[point], labels=[label]))
            for point, label in zip(g.points, g.labels, strict=True)
        ]
        start = alone[0][0]
        end = start + sum(after - start for _, after in alone)
        return _answers(g, np.array([*[start] * len(alone), end]))
    if slip == "rate-ignored":
        return _answers(g, _one_pass(replace(g, learning_rate=Fraction(1))))
    if slip == "bias-frozen":
        return _answers(g, _one_pass(g, fit_intercept=False))
    return _answers(g, _one_pass(g, zero_passes=True))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    net = sum(y for y, mistake in zip(g.labels, step["mistakes"], strict=True) if mistake)
    moved = step["final_bias"] - g.bias
    return {"the bias moves by the labels of the mistakes": moved == g.learning_rate * net}
