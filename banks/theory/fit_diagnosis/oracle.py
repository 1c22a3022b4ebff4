"""The avoidable bias, the gap and which is greater have no independent route: they are
definitions, restated here. Each remedy is tried on a small network. That shows which problem it
lessens there; that it is a standard remedy is the textbooks' word, which nothing here can check."""

from functools import cache
from typing import Any

import numpy as np
from sklearn.linear_model import ridge_regression

from .family import Given

_CHANGES: dict[str, dict[str, Any]] = {
    "larger": {"units": 80},
    "smaller": {"units": 5},
    "features": {"features": 8},
    "data": {"examples": 240},
    "weaker": {"penalty": 0.1},
    "stronger": {"penalty": 30},
}


def expected(g: Given) -> dict[str, Any]:
    training, validation = np.array([g.training_errors, g.validation_errors], float)
    losses = np.diff([float(g.best_error), training[-1], validation[-1]])
    worst = int(losses.argmax())
    # A fixed factor for each doubling is a power law, which is straight on log-log axes.
    law = np.polyfit(np.log(g.sizes[-2:]), np.log(validation - training)[-2:], 1)
    forecast = training[-1] + np.exp(np.polyval(law, np.log(4 * g.sizes[-1])))
    return {
        "avoidable_bias": losses[0],
        "gap": losses[1],
        "diagnosis": ["underfitting", "overfitting"][worst],
        "remedy_fits": [
            _problems(**_CHANGES[each])[worst] < _problems()[worst] for each in g.remedies
        ],
        "forecast": forecast,
        "meets_target": bool(forecast <= g.target + 1e-9),
    }


@cache
def _problems(units: int = 20, features: int = 4, examples: int = 60, penalty: float = 3) -> Any:
    """The mean training error and gap of a network whose hidden layer is random and fixed."""
    random, errors = np.random.default_rng(0), []
    for _ in range(100):
        x = random.normal(size=(examples + 500, 8))
        # Noisy labels, or there would be little to overfit.
        y = x.sum(axis=1) + random.normal(scale=5, size=len(x))
        hidden = np.tanh(x[:, :features] @ random.normal(size=(features, units)))
        weights = ridge_regression(hidden[:examples], y[:examples], penalty)
        errors.append([part.mean() for part in np.split((hidden @ weights - y) ** 2, [examples])])
    return np.diff(np.mean(errors, axis=0), prepend=0)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the forecast lies between the curves": (
            g.training_errors[-1] < step["forecast"] < g.validation_errors[-1]
        ),
        "the validation error falls": g.validation_errors == sorted(g.validation_errors)[::-1],
    }
