import math
from itertools import count
from typing import Any

from msgspec.structs import replace
from scipy.stats import bernoulli
from statsmodels.stats.proportion import (
    power_proportions_2indep,
    samplesize_proportions_2indep_onetail,
)

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    gap, baseline = float(g.target_rate - g.baseline_rate), float(g.baseline_rate)
    size = samplesize_proportions_2indep_onetail(
        gap, baseline, float(g.power), alpha=float(g.alpha)
    )
    n = math.ceil(size)
    spreads = power_proportions_2indep(gap, baseline, n)
    return {
        "null_sd": spreads.std_null,
        "alternative_sd": spreads.std_alt,
        "n_unrounded": size,
        "n_per_arm": n,
        "days": _days(g, 2 * n),
    }


def _days(g: Given, users: int) -> int:
    return next(day for day in count() if day * g.daily_users >= users)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "power-left-out":
        half_power = expected(replace(g, power=0.5))
        return {name: half_power[name] for name in ("n_per_arm", "days")}
    right = expected(g)
    if slip == "one-variance":
        return {"null_sd": bernoulli.std(float(g.baseline_rate + g.target_rate) / 2)}
    if slip == "rounded-down":
        n = math.floor(right["n_unrounded"])
        return {"n_per_arm": n, "days": _days(g, 2 * n)}
    return {"days": _days(g, right["n_per_arm"])}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    gap = float(g.target_rate - g.baseline_rate)
    enough, one_fewer = (
        power_proportions_2indep(
            gap,
            float(g.baseline_rate),
            n,
            alpha=float(g.alpha) / 2,
            alternative="larger" if gap > 0 else "smaller",
        ).power
        for n in (step["n_per_arm"], step["n_per_arm"] - 1)
    )
    return {"n is the least size with the power": one_fewer < float(g.power) <= enough}
