from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn import config_context
from sklearn.ensemble import GradientBoostingRegressor
from statsmodels.discrete.discrete_model import Logit

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    x, y = np.array(g.inputs, float)[:, None], np.array(g.targets, float)
    model = GradientBoostingRegressor(
        n_estimators=1, max_depth=1, learning_rate=float(g.learning_rate), random_state=0
    )
    with config_context(skip_parameter_validation=True, assume_finite=True):
        fitted = model.fit(x, y).predict(x)
    start, stump = model.init_.constant_.item(), model.estimators_[0, 0].tree_
    # With only a constant, the model's one parameter is the log-odds.
    one_case = Logit(np.array([g.label]), np.ones((1, 1)), check_rank=False, hasconst=True)
    candidates = np.convolve(np.unique(x), [0.5, 0.5], "valid")
    goes_left = candidates >= x
    return {
        "inputs": x.ravel(),
        "targets": y,
        "initial_prediction": start,
        "residuals": y - start,
        "mse_before": stump.impurity[0],
        "candidates": candidates,
        "left_sums": (y - start) @ goes_left,
        "right_sums": (y - start) @ ~goes_left,
        "drops": [_scatter(y) - _scatter(y[left]) - _scatter(y[~left]) for left in goes_left.T],
        "threshold": stump.threshold[0],
        "leaf_values": stump.value[1:].ravel(),
        "leaf_predictions": fitted[[x.argmin(), x.argmax()]],
        "predictions": fitted,
        "errors": y - fitted,
        "mse_after": model.train_score_[0],
        "log_loss_residual": one_case.score(np.array([g.log_odds], float))[0],
    }


def _scatter(values: np.ndarray) -> float:
    return float(len(values) * values.var())


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "log-odds-subtracted":
        return {"log_loss_residual": g.label - g.log_odds}
    if slip == "no-rate":
        return expected(replace(g, learning_rate=Fraction(1)))
    right = expected(g)
    if slip == "residual-reversed":
        return {name: -right[name] for name in ("residuals", "leaf_values", "log_loss_residual")}
    goes_right = np.array(g.inputs, float) > right["threshold"]
    return {"leaf_values": np.bincount(goes_right, weights=right["residuals"])}


def shortcuts(g: Given) -> dict[str, dict[str, Any]]:
    x, y = np.array(g.inputs, float), np.array(g.targets, float)
    midpoints = np.convolve(x, [0.5, 0.5], "valid")
    return {
        "split at the largest jump": {"threshold": midpoints[abs(np.diff(y)).argmax()]},
        "split in the middle": {"threshold": midpoints[len(midpoints) // 2]},
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the residuals add up to 0": abs(sum(step["residuals"])) < 1e-9,
        "the step never raises the error": step["mse_after"] <= step["mse_before"],
    }
