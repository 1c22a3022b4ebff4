from typing import Any

import numpy as np
from scipy.stats import binom, poisson, sem, tstd

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    sizes, replicates = np.array(g.sample_sizes), np.array(g.replicates or [], float)
    trial = {"mean": replicates.mean(), "standard_error": tstd(replicates)} if g.replicates else {}
    return {
        "left_out_probabilities": binom.pmf(0, sizes, 1 / sizes),
        "limit": poisson.pmf(0, float(g.draws_per_item)),
        **trial,
    } | _ranks(g, 0.5 + np.array([-0.5, 0.5]) * float(g.confidence))


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "one-draw":
        return {"left_out_probabilities": binom.pmf(0, 1, 1 / np.array(g.sample_sizes))}
    if slip == "included-share":
        return {"limit": poisson.sf(0, float(g.draws_per_item))}
    if slip == "tail-not-halved":
        return _ranks(g, np.array([1 - g.confidence, g.confidence], float))
    replicates = np.array(g.replicates, float)
    return {"standard_error": sem(replicates) if slip == "error-of-mean" else replicates.std()}


def _ranks(g: Given, levels: Any) -> dict[str, Any]:
    # Floats put 0.025 a hair too high, which would move a rank up by one.
    ranks = np.quantile(np.arange(g.replicate_count) + 1, levels - 1e-12, method="inverted_cdf")
    return {"lower_rank": ranks[0], "upper_rank": ranks[1]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    span = step["upper_rank"] - step["lower_rank"]
    return {
        "1/e is approached from below": max(step["left_out_probabilities"]) < np.exp(-1),
        "the ranks span the stated share": abs(span - g.confidence * g.replicate_count) < 1,
    }
