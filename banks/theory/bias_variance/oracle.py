from typing import Any

import numpy as np
from statsmodels.tools.eval_measures import bias, mse, vare

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    predictions, truth = np.array(g.predictions, float), float(g.true_value)
    # Only the noise's mean and variance matter, so two equally likely values can stand for it.
    observations = truth + float(g.noise_deviation) * np.array([-1, 1])
    errors = [mse(row[:, None], observations, axis=None) for row in predictions]
    return {
        "squared_biases": bias(predictions, truth, axis=1) ** 2,
        "variances": vare(predictions, truth, axis=1),
        "errors": errors,
        "first_is_better": bool(errors[0] < errors[1] - 1e-9),
        "least_error": mse(observations, observations.mean()),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"no model beats the noise": min(step["errors"]) >= step["least_error"]}
