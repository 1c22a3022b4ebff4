from typing import Any

import numpy as np
from scipy.stats import entropy

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p = np.array(g.probabilities, float)
    doubts = np.partition(p, -1)[:, :-1].sum(axis=1)
    margins = np.ptp(np.partition(p, -2)[:, -2:], axis=1)
    entropies = entropy(p, axis=1)
    return {
        "pick_by_least_confidence": g.names[doubts.argmax()],
        "largest_doubt": doubts.max(),
        "pick_by_margin": g.names[margins.argmin()],
        "smallest_margin": margins.min(),
        "entropies": entropies,
        "pick_by_entropy": g.names[entropies.argmax()],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    uniform = np.log(len(g.probabilities[0]))
    return {"no entropy exceeds that of a uniform row": max(step["entropies"]) <= uniform + 1e-12}
