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
    excess, gap = np.diff(np.array([g.best_error, g.training_errors[-1], g.validation_errors[-1]]))
    forecast = _forecast(g, g.training_errors[-1] + gap * _gap_left(g, 4))
    return {"avoidable_bias": excess, "gap": gap} | _diagnosis(g, excess > gap) | forecast


def slipped(g: Given, slip: str) -> dict[str, Any]:
    training, validation = g.training_errors[-1], g.validation_errors[-1]
    gap = validation - training
    if slip == "whole-error-shrunk":
        return _forecast(g, validation * _gap_left(g, 4))
    if slip == "four-doublings":
        return _forecast(g, training + gap * _gap_left(g, 2**4))
    if slip == "names-swapped":
        return _diagnosis(g, gap > training - g.best_error)
    excess = training if slip == "best-ignored" else validation - g.best_error
    return {"avoidable_bias": excess} | _diagnosis(g, excess > gap)


def _diagnosis(g: Given, underfits: bool) -> dict[str, Any]:
    worst = 0 if underfits else 1
    return {
        "diagnosis": ["underfitting", "overfitting"][worst],
        "remedy_fits": [
            _problems(**_CHANGES[each])[worst] < _problems()[worst] for each in g.remedies
        ],
    }


def _gap_left(g: Given, growth: int) -> float:
    """A fixed factor for each doubling is a power law, which is straight on log-log axes."""
    training, validation = np.array([g.training_errors, g.validation_errors], float)
    power, _ = np.polyfit(np.log(g.sizes[-2:]), np.log(validation - training)[-2:], 1)
    return float(growth**power)


def _forecast(g: Given, error: float) -> dict[str, Any]:
    return {"forecast": error, "meets_target": error <= g.target + 1e-9}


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
