from typing import Any

import numpy as np
from scipy.stats import norm
from sklearn import config_context
from sklearn.neighbors import KernelDensity

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    found = _estimates(g)
    narrow, wide = found["density"], found["wider_density"]
    change = np.digitize(wide, [0.9999 * narrow, 1.0001 * narrow])
    return found | {"fact.change": ["down", "none", "up"][int(change)]}


def _estimates(g: Given) -> dict[str, Any]:
    h = float(g.bandwidth)
    return {
        "kernel_values": h * norm.pdf(float(g.query), np.array(g.data, float), h),
        "density": _density(g, h),
        "wider_density": _density(g, float(g.wider_bandwidth or 2 * h)),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right = _estimates(g)
    if slip == "no-constant":
        return {name: value / norm.pdf(0) for name, value in right.items()}
    widths = float(g.bandwidth), float(g.wider_bandwidth or 2 * g.bandwidth)
    narrow, wide = widths if slip == "no-bandwidth-factor" else (len(g.data), len(g.data))
    return {"density": right["density"] * narrow, "wider_density": right["wider_density"] * wide}


def _density(g: Given, bandwidth: float) -> float:
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model = KernelDensity(bandwidth=bandwidth).fit(np.array(g.data, float)[:, None])
        return float(np.exp(model.score_samples([[float(g.query)]])[0]))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    pairs = zip(step["kernel_values"], step["wider_kernel_values"], strict=True)
    return {"widening lowers no kernel value": all(narrow <= wide for narrow, wide in pairs)}
