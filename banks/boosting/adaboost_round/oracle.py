from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn import config_context
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import AdaBoostClassifier

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    weights = np.array(g.weights, float)
    # The learner always says +1, so it is wrong just where the label is -1.
    labels = np.where(np.isin(np.arange(1, g.samples + 1), g.wrong_samples), -1, 1)
    inputs = np.zeros((g.samples, 1))
    rounds = []

    class Recorded(DummyClassifier):  # type: ignore[misc]
        def fit(self, inputs: Any, labels: Any, sample_weight: Any) -> Any:
            rounds.append(sample_weight.copy())
            return super().fit(inputs, labels, sample_weight)

    # The new weights show only as those that a second learner is given.
    model = AdaBoostClassifier(Recorded(strategy="constant", constant=1), n_estimators=2)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model.fit(inputs, labels, weights)
    boosted = rounds[1]
    return {
        "error": model.estimator_errors_[0],
        "alpha": model.estimator_weights_[0] / 2,
        "normaliser": minimize_scalar(lambda vote: weights @ np.exp(-vote * labels)).fun,
        "wrong_weight": boosted[labels < 0][0],
        "right_weight": boosted[labels > 0][0],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the round lowers the exponential loss": step["normaliser"] < 1,
        "a mistake gains weight": step["wrong_weight"] > g.weights[min(g.wrong_samples) - 1],
    }
