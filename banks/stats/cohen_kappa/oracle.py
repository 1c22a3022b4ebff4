from typing import Any

import numpy as np
from scipy.stats.contingency import expected_freq
from sklearn.metrics import cohen_kappa_score

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    counts = [g.both_positive, g.only_first_positive, g.only_second_positive, g.both_negative]
    first, second = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    independent = expected_freq(np.reshape(counts, (2, 2)))
    return {
        "observed_agreement": np.mean(first == second),
        "chance_agreement": np.trace(independent) / len(first),
        "kappa": cohen_kappa_score(first, second),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"kappa is at most the observed agreement": step["kappa"] <= step["observed_agreement"]}
