from typing import Any

import numpy as np
from scipy.stats.contingency import expected_freq
from sklearn.metrics import cohen_kappa_score

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    counts = _table(g).ravel()
    first, second = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    independent = expected_freq(_table(g))
    return {
        "observed_agreement": np.mean(first == second),
        "chance_agreement": np.trace(independent) / len(first),
        "kappa": cohen_kappa_score(first, second),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    shares = _table(g) / _table(g).sum()
    independent = expected_freq(np.full((2, 2), 0.25) if slip == "assumed-half" else shares)
    observed = shares[0, 0] if slip == "positives-only" else np.trace(shares)
    chance = independent[0, 0] if slip == "one-chance-term" else np.trace(independent)
    kappa = (
        observed / chance - 1 if slip == "divided-by-chance" else 1 - (1 - observed) / (1 - chance)
    )
    return {"observed_agreement": observed, "chance_agreement": chance, "kappa": kappa}


def _table(g: Given) -> Any:
    return np.array(
        [[g.both_positive, g.only_first_positive], [g.only_second_positive, g.both_negative]]
    )


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"kappa is at most the observed agreement": step["kappa"] <= step["observed_agreement"]}
