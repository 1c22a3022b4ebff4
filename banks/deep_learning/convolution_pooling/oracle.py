from typing import Any

import numpy as np
from onnx.reference.ops import load_op
from scipy.ndimage import shift
from scipy.signal import correlate2d

from .family import Given

_MAX, _MEAN = load_op("", "MaxPool"), load_op("", "AveragePool")


def expected(g: Given) -> dict[str, Any]:
    image, kernel = np.array(g.image, float), np.array(g.kernel, float)
    features = correlate2d(image, kernel, mode="valid")
    shifted = correlate2d(shift(image, (0, 1), order=0), kernel, mode="valid")

    def pooled(operator: Any, values: np.ndarray) -> Any:
        window = [g.pool, g.pool]
        return operator.eval(values[None, None], kernel_shape=window, strides=window)[0, 0]

    return {
        "entries": features.ravel(),
        "feature_map": features,
        "max_pooled": pooled(_MAX, features),
        "mean_pooled": pooled(_MEAN, features),
        "shifted_map": shifted,
        "shifted_pooled": pooled(_MAX, shifted),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    above = np.greater_equal(step["max_pooled"], step["mean_pooled"])
    return {"no mean is above its window's maximum": bool(above.all())}
