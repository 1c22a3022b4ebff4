from typing import Any

import numpy as np
from statsmodels.tools.eval_measures import bias, mse, vare

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    predictions, truth = np.array(g.predictions, float), float(g.true_value)
    return _errors(g, float(g.noise_deviation)) | {
        "squared_biases": bias(predictions, truth, axis=1) ** 2,
        "variances": vare(predictions, truth, axis=1),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    predictions, truth = np.array(g.predictions, float), float(g.true_value)
    if slip == "bias-not-squared":
        return {"squared_biases": abs(bias(predictions, truth, axis=1))}
    if slip == "spread-about-truth":
        return {"variances": mse(predictions, truth, axis=1)}
    if slip == "sample-variance":
        return {"variances": vare(predictions, truth, ddof=1, axis=1)}
    if slip == "noise-not-squared":
        return _errors(g, np.sqrt(float(g.noise_deviation)))
    return {"errors": _errors(g, 0)["errors"]}


def _errors(g: Given, noise_deviation: float) -> dict[str, Any]:
    # Only the noise's mean and variance matter, so two equally likely values can stand for it.
    observations = float(g.true_value) + noise_deviation * np.array([-1, 1])
    errors = [mse(row[:, None], observations, axis=None) for row in np.array(g.predictions, float)]
    verdict = {"first_is_better": bool(errors[0] < errors[1] - 1e-9)} if len(errors) == 2 else {}
    return {"errors": errors, "least_error": mse(observations, observations.mean())} | verdict


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"no model beats the noise": min(step["errors"]) >= step["least_error"]}
