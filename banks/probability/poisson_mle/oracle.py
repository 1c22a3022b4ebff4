from typing import Any

import numpy as np
from scipy import optimize, special, stats

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    counts = np.array(g.counts)
    # kl_div(x, rate) is the negative Poisson log-likelihood, but for terms free of the rate.
    rate = optimize.minimize_scalar(
        lambda at: special.kl_div(counts, at).sum(),
        bounds=(0, counts.max() + 1),
        method="bounded",
        options={"xatol": 1e-9},
    ).x
    answers = _answers(g, rate)
    return answers | ({"gain_directly": answers["gain"]} if 0 < counts.max() <= 13 else {})


def _answers(g: Given, rate: float, slip: str = "") -> dict[str, Any]:
    rates = np.array([[float(g.assumed_rate)], [rate]])
    terms = np.array(stats.poisson.logpmf(g.counts, rates))
    if slip == "factorials-dropped":
        terms += np.log(special.factorial(g.counts))
    elif slip == "rate-once":
        terms[:, 1:] += rates
    elif slip == "base-ten":  # the rate's own term has no logarithm left to mistake
        terms = (terms + rates) / np.log(10) - rates
    assumed, best = terms.sum(axis=1)
    return {
        "assumed_log_likelihood": assumed,
        "rate": rate,
        "best_log_likelihood": best,
        "chance_of_none": stats.poisson.pmf(0, rate),
        "gain": best - assumed,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    return _answers(g, sum(g.counts) if slip == "total-for-mean" else expected(g)["rate"], slip)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "no assumed rate beats the estimate": (
            step["assumed_log_likelihood"] <= step["best_log_likelihood"] <= 0
        )
    }
