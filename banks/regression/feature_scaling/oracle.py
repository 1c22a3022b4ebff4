from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    training, test = np.array(g.training_values, float)[:, None], float(g.test_value)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        scaler = StandardScaler().fit(training)
        z, *ends = scaler.transform(np.array([[test], [0], [1]]))[:, 0]
        min_max = MinMaxScaler().fit(training).transform(np.array([[test]]))[0, 0]
    # The raw model is read off the pipeline's predictions at 0 and 1.
    at_zero, at_one = float(g.weight) * np.array(ends) + float(g.bias)
    return {
        "mean": scaler.mean_[0],
        "spread": scaler.scale_[0],
        "z": z,
        "min_max": min_max,
        "raw_weight": at_one - at_zero,
        "raw_bias": at_zero,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    inside = min(g.training_values) <= g.test_value <= max(g.training_values)
    return {"just the training range maps into [0, 1]": inside == (0 <= step["min_max"] <= 1)}
