from typing import Any

import numpy as np
from scipy.special import huber
from sklearn import config_context
from sklearn.metrics import mean_pinball_loss, mean_squared_error

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    # One output for each case, so that the metrics give each case's own loss.
    actual = np.array([g.residuals], float)
    predicted = np.zeros_like(actual)
    losses = huber(float(g.huber_delta), actual[0])
    with config_context(skip_parameter_validation=True, assume_finite=True):
        squared = mean_squared_error(actual, predicted, multioutput="raw_values")
        pinball = mean_pinball_loss(
            actual, predicted, alpha=float(g.quantile), multioutput="raw_values"
        )
    return {
        "mse": squared.mean(),
        "largest_squared_share": (np.linalg.norm(actual[0], np.inf) / np.linalg.norm(actual)) ** 2,
        "within": np.isclose(losses, squared / 2),
        "huber_mean": losses.mean(),
        "largest_huber_share": losses.max() / losses.sum(),
        "pinball_losses": pinball,
        "pinball_mean": pinball.mean(),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    r, delta = np.array(g.residuals, float), float(g.huber_delta)
    if slip == "n-minus-one":
        return {"mse": r @ r / (len(r) - 1)}
    if slip == "share-of-sizes":
        return {"largest_squared_share": np.linalg.norm(r, np.inf) / np.linalg.norm(r, 1)}
    if slip == "no-offset":
        return {"huber_mean": np.mean(huber(delta, r) + (abs(r) > delta) * delta**2 / 2)}
    return {"pinball_mean": mean_pinball_loss(r, np.zeros_like(r), alpha=float(1 - g.quantile))}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the Huber loss is at most half the MSE": step["huber_mean"] <= step["mse"] / 2,
        "the outlier counts for less under Huber": (
            step["largest_huber_share"] < step["largest_squared_share"]
        ),
    }
