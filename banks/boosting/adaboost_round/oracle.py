from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp, softmax
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    weights, labels = _weights(g), _labels(g)
    least_loss = minimize_scalar(lambda vote: weights @ np.exp(-vote * labels))
    error = np.average(labels < 0, weights=weights)
    # scikit-learn refuses a stump that is no better than a coin.
    found = _boosted(weights, labels) if error < 0.499 else _updated(g, least_loss.x)
    return {
        "error": error,
        "alpha": least_loss.x,
        "normaliser": least_loss.fun,
        "sample_numbers": np.arange(g.samples) + 1,
        "is_right": labels > 0,
    } | found


def _boosted(weights: np.ndarray, labels: np.ndarray) -> dict[str, Any]:
    inputs = np.zeros((len(labels), 1))
    rounds = []

    class Recorded(DummyClassifier):  # type: ignore[misc]
        def fit(self, inputs: Any, labels: Any, sample_weight: Any) -> Any:
            rounds.append(sample_weight.copy())
            return super().fit(inputs, labels, sample_weight)

    # The new weights show only as those that a second learner is given.
    model = AdaBoostClassifier(Recorded(strategy="constant", constant=1), n_estimators=2)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model.fit(inputs, labels, weights)
    return {
        "error": model.estimator_errors_[0],
        "alpha": model.estimator_weights_[0] / 2,
        **_first_of_each(rounds[1], labels),
    }


def _weights(g: Given) -> np.ndarray:
    return np.array(g.weights, float) if g.weights else np.full(g.samples, 1 / g.samples)


def _labels(g: Given) -> np.ndarray:
    """The learner always says +1, so it is wrong just where the label is -1."""
    wrong = g.wrong_samples or np.arange(g.misclassified) + 1
    return np.where(np.isin(np.arange(1, g.samples + 1), wrong), -1, 1)


def _first_of_each(weights: np.ndarray, labels: np.ndarray) -> dict[str, Any]:
    return {"wrong_weight": weights[labels < 0][0], "right_weight": weights[labels > 0][0]}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "unweighted-error":
        even = expected(replace(g, weights=[Fraction(1, g.samples)] * g.samples))
        return {"error": even["error"], "alpha": even["alpha"], **_updated(g, even["alpha"])}
    right = expected(g)
    if slip == "no-half":
        return {"alpha": 2 * right["alpha"], **_updated(g, 2 * right["alpha"])}
    if slip == "signs-swapped":
        return _updated(g, -right["alpha"])
    return {name: right[name] * right["normaliser"] for name in ("wrong_weight", "right_weight")}


def _updated(g: Given, vote: float) -> dict[str, Any]:
    labels = _labels(g)
    logs = np.log(_weights(g)) - vote * labels
    return {"normaliser": np.exp(logsumexp(logs)), **_first_of_each(softmax(logs), labels)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    gains = step["wrong_weight"] > _weights(g)[_labels(g) < 0][0] + 1e-9
    return {
        "the round never raises the exponential loss": step["normaliser"] < 1 + 1e-9,
        "a mistake gains weight just if the stump beats a coin": gains == (step["error"] < 0.5),
    }
