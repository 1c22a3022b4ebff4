from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy import optimize, stats

from .family import Given

_RATES = np.linspace(0.05, 0.95, 7)


def expected(g: Given) -> dict[str, Any]:
    log_posterior = stats.beta.logpdf(
        _RATES, float(g.prior_alpha), float(g.prior_beta)
    ) + stats.binom.logpmf(g.successes, g.trials, _RATES)
    # Read the posterior's exponents off prior times likelihood, without assuming how they update.
    basis = np.column_stack([np.log(_RATES), np.log1p(-_RATES), np.ones_like(_RATES)])
    a, b, _ = np.linalg.lstsq(basis, log_posterior, rcond=None)[0] + 1
    answers = {
        "mle": _peak(g.successes, g.trials - g.successes),
        "posterior_alpha": a,
        "posterior_beta": b,
        "posterior_mean": stats.beta.mean(a, b),
    }
    shapes = {"map": (a, b), "prior_mode": (float(g.prior_alpha), float(g.prior_beta))}
    for name, shape in shapes.items():
        first, second = np.round(shape, 9) - 1
        if min(first, second) >= 0 and first + second:  # else it is unbounded or flat
            answers[name] = _peak(first, second)
    return answers


def _peak(first: float, second: float) -> float:
    found = optimize.minimize_scalar(
        lambda rate: -first * np.log(rate) - second * np.log1p(-rate),
        bounds=(0, 1),
        method="bounded",
        options={"xatol": 1e-9},
    )
    return float(found.x)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right = expected(g)
    if slip == "trials-as-failures":
        wrong = expected(replace(g, trials=g.successes + g.trials))
        return {name: value for name, value in wrong.items() if name != "mle" and name in right}
    if slip == "mean-as-map":
        return {"map": right["posterior_mean"]}
    if slip == "one-off-the-total":  # as if there had been one more failure
        return {"map": expected(replace(g, trials=g.trials + 1))["map"]}
    return {"posterior_mean": right["map"]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    if "prior_mode" not in step:
        return {}
    low, high = sorted([step["mle"], step["prior_mode"]])
    return {
        "the MAP estimate lies between the MLE and the prior's mode": low <= step["map"] <= high,
        "the mean is nearer to one half than the mode is": (
            abs(step["posterior_mean"] - 0.5) <= abs(step["map"] - 0.5)
        ),
    }
