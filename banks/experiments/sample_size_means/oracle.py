import math
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import brentq
from scipy.special import ndtr, ndtri
from statsmodels.stats.power import normal_sample_size_one_tail

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    sigma, delta = float(g.standard_deviation), abs(float(g.difference))
    whole, half = normal_sample_size_one_tail(
        np.array([delta, delta / 2]), float(g.power), float(g.alpha) / 2, math.hypot(sigma, sigma)
    )
    return {
        "n_unrounded": whole,
        "n_per_arm": math.ceil(whole),
        "halved_unrounded": half,
        "halved_n_per_arm": math.ceil(half),
        "detectable": brentq(lambda d: _power(g, d, g.affordable_per_arm) - g.power, 0, 99 * sigma),
    }


def _power(g: Given, difference: float, n: int) -> float:
    sigma = float(g.standard_deviation)
    shift = difference * math.sqrt(n) / math.hypot(sigma, sigma)
    return float(ndtr(shift + ndtri(float(g.alpha) / 2)))


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "one-variance":
        # Two arms with half the variance each vary as much as one.
        return expected(replace(g, standard_deviation=g.standard_deviation / math.sqrt(2)))
    if slip == "squared-apart":
        # Plan for the power at which the quantiles add up to the root of their summed squares.
        critical = -ndtri(float(g.alpha) / 2)
        power = ndtr(math.hypot(critical, ndtri(float(g.power))) - critical)
        return expected(replace(g, power=power))
    right = expected(g)
    if slip == "rounded-down":
        return {
            "n_per_arm": math.floor(right["n_unrounded"]),
            "halved_n_per_arm": math.floor(right["halved_unrounded"]),
        }
    if slip == "only-doubled":
        return {"halved_n_per_arm": 2 * right["n_per_arm"]}
    return {"detectable": right["detectable"] ** 2}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    n, delta = step["n_per_arm"], abs(float(g.difference))
    is_least = _power(g, delta, n - 1) < g.power <= _power(g, delta, n)
    return {"n is the least size with the power": is_least}
