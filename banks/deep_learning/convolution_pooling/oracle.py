from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view
from onnx.reference.ops import load_op
from scipy.ndimage import shift
from scipy.signal import correlate2d

from .family import Given

_MAX, _MEAN = load_op("", "MaxPool"), load_op("", "AveragePool")


def expected(g: Given) -> dict[str, Any]:
    image, kernel = np.array(g.image, float), np.array(g.kernel, float)
    features = correlate2d(image, kernel, mode="valid")
    if min(features.shape) < g.pool:
        return {"entries": features.ravel(), "feature_map": features}
    shifted = correlate2d(shift(image, (0, 1), order=0), kernel, mode="valid")
    # The same two maps, without the column that the shift loses and the one that it gains.
    before, after = features.copy(), shifted.copy()
    before[:, -1] = after[:, 0] = -np.inf
    peaks = [_pooled(g, _MAX, each) for each in (features, shifted, before, after)]
    return {
        "fact.peak_crossed": ((peaks[0] != peaks[1]) & (peaks[2] != peaks[3])).any(),
        "entries": features.ravel(),
        "feature_map": features,
        "max_pooled": peaks[0],
        "mean_pooled": _pooled(g, _MEAN, features),
        "shifted_map": shifted,
        "shifted_pooled": peaks[1],
    }


def _pooled(g: Given, operator: Any, values: np.ndarray) -> Any:
    window = [g.pool, g.pool]
    return operator.eval(values[None, None], kernel_shape=window, strides=window)[0, 0]


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "flipped":
        return expected(replace(g, kernel=np.flip(np.array(g.kernel, float))))
    right = expected(g)
    if slip == "assumed-invariant":
        return {"shifted_pooled": right["max_pooled"]}
    if slip == "zero-edge":
        return {"shifted_pooled": _pooled(g, _MAX, shift(right["feature_map"], (0, 1), order=0))}

    def windows(name: str) -> Any:
        squares = sliding_window_view(right[name], (g.pool, g.pool))[:: g.pool, :: g.pool]
        return squares.reshape(*squares.shape[:2], -1)

    def largest_in_size(cells: Any) -> Any:
        """Of two values of one size, the first in reading order."""
        return np.take_along_axis(cells, abs(cells).argmax(-1, keepdims=True), -1)[..., 0]

    if slip == "not-divided":
        return {"mean_pooled": windows("feature_map").sum(-1)}
    return {
        "max_pooled": largest_in_size(windows("feature_map")),
        "shifted_pooled": largest_in_size(windows("shifted_map")),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    above = np.greater_equal(step.get("max_pooled", []), step.get("mean_pooled", []))
    return {"no mean is above its window's maximum": bool(above.all())}
