"""The avoidable bias, the gap and which is greater have no independent route: they are
definitions, restated here. Each remedy is tried on a small network. That shows which problem it
lessens there; that it is a standard remedy is the textbooks' word, which nothing here can check."""

from functools import cache
from typing import Any

import numpy as np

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
    found = {"avoidable_bias": excess, "gap": gap}
    if _has_trend(g):
        found |= _forecast(g, g.training_errors[-1] + gap * _gap_left(g, 4))
    return found | _diagnosis(g, excess, gap)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    training, validation = g.training_errors[-1], g.validation_errors[-1]
    gap = validation - training
    if slip == "whole-error-shrunk":
        return _forecast(g, validation * _gap_left(g, 4))
    if slip == "four-doublings":
        return _forecast(g, training + gap * _gap_left(g, 2**4))
    if slip == "names-swapped":
        return _diagnosis(g, gap, training - g.best_error)
    excess = training if slip == "best-ignored" else validation - g.best_error
    is_asked = training - g.best_error != gap
    return {"avoidable_bias": excess} | (_diagnosis(g, excess, gap) if is_asked else {})


def _diagnosis(g: Given, excess: Any, gap: Any) -> dict[str, Any]:
    if excess == gap:
        return {}
    worst = np.argmax([excess, gap])
    return {
        "diagnosis": ["underfitting", "overfitting"][worst],
        "remedy_fits": [
            _problems(**_CHANGES[each])[worst] < _problems()[worst] for each in g.remedies
        ],
    }


def _last_gaps(g: Given) -> Any:
    return (np.array(g.validation_errors) - np.array(g.training_errors))[-2:].astype(float)


def _has_trend(g: Given) -> bool:
    gaps = _last_gaps(g)
    is_doubled = np.diff(g.sizes[-2:]).tolist() == g.sizes[-2:-1] != []
    return bool(is_doubled and gaps.any() and gaps[0] >= gaps[1] >= 0)


def _gap_left(g: Given, growth: int) -> float:
    """A fixed factor for each doubling is a power law, which is straight on log-log axes."""
    if not _last_gaps(g).all():
        return 0
    power = np.diff(np.log(_last_gaps(g))) / np.diff(np.log(g.sizes[-2:]))
    return float(growth ** power[0])


def _forecast(g: Given, error: float) -> dict[str, Any]:
    return {"forecast": error, "meets_target": error <= g.target + 1e-9}


@cache
def _problems(units: int = 20, features: int = 4, examples: int = 60, penalty: float = 3) -> Any:
    """The mean training error and gap of a network whose hidden layer is random and fixed."""
    random, runs = np.random.default_rng(0), 100
    x = random.normal(size=(runs, examples + 100, 8))
    # Noisy labels, or there would be little to overfit.
    y = x.sum(axis=2, keepdims=True) + random.normal(scale=5, size=(runs, examples + 100, 1))
    hidden = np.tanh(x[..., :features] @ random.normal(size=(runs, features, units)))
    seen = hidden[:, :examples].transpose(0, 2, 1)
    ridge = seen @ hidden[:, :examples] + penalty * np.eye(units)
    squares = (hidden @ np.linalg.solve(ridge, seen @ y[:, :examples]) - y) ** 2
    return np.diff([part.mean() for part in np.split(squares, [examples], axis=1)], prepend=0)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    if "forecast" not in step:
        return {}
    training, validation = float(g.training_errors[-1]), float(g.validation_errors[-1])
    return {
        "the forecast lies between the curves": training <= step["forecast"] <= validation,
        "the validation error falls": g.validation_errors == sorted(g.validation_errors)[::-1],
    }
