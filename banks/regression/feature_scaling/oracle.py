from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, StandardScaler

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _standardised(g, g.training_values) | {"min_max": _scaled(g, MinMaxScaler())}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    training = np.array(g.training_values, float)
    if slip == "test-leaked":
        return _standardised(g, [*g.training_values, g.test_value])
    if slip == "sample-deviation":
        fit = _standardised(g, training, training.std(ddof=1))
        return fit | {"variance": training.var(ddof=1)}
    if slip == "by-variance":
        return {"z": _standardised(g, training, training.var())["z"]}
    if slip == "by-maximum":
        return {"min_max": _scaled(g, MaxAbsScaler(), shift=training.min())}
    if slip == "clipped":
        return {"min_max": _scaled(g, MinMaxScaler(clip=True))}
    if slip == "times-spread":
        fit = _standardised(g, training, 1 / training.std())
        return {name: fit[name] for name in ("raw_weight", "raw_bias")}
    return {"raw_bias": g.bias}


def _standardised(g: Given, values: Any, scale: float | None = None) -> dict[str, Any]:
    with config_context(skip_parameter_validation=True, assume_finite=True):
        scaler = StandardScaler().fit(np.array(values, float)[:, None])
        scaler.scale_[0] = scale or scaler.scale_[0]
        scores = scaler.transform(np.array([[g.test_value], [0], [1]], float))[:, 0]
    # The raw model is read off the pipeline's predictions at 0 and 1.
    prediction, at_zero, at_one = float(g.weight) * scores + float(g.bias)
    return {
        "mean": scaler.mean_[0],
        "variance": scaler.var_[0],
        "spread": scaler.scale_[0],
        "z": scores[0],
        "raw_weight": at_one - at_zero,
        "raw_bias": at_zero,
        "prediction": prediction,
    }


def _scaled(g: Given, scaler: Any, shift: float = 0) -> Any:
    with config_context(skip_parameter_validation=True, assume_finite=True):
        scaler.fit(np.array(g.training_values, float)[:, None])
        return scaler.transform(np.array([[float(g.test_value) - shift]]))[0, 0]


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    inside = min(g.training_values) <= g.test_value <= max(g.training_values)
    return {"just the training range maps into [0, 1]": inside == (0 <= step["min_max"] <= 1)}
