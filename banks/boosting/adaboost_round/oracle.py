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
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model = AdaBoostClassifier(DummyClassifier(strategy="constant", constant=1), n_estimators=1)
        model.fit(inputs, labels, weights)
        # Only this private method gives the weights, and it skips them in the last round.
        model.n_estimators = 2
        boosted, _, _ = model._boost(0, inputs, labels, weights.copy(), np.random.RandomState(0))
    boosted /= boosted.sum()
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
