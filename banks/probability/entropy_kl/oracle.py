from typing import Any

import numpy as np
from scipy.special import entr, rel_entr, xlogy

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p, q = np.array(g.truth, float), np.array(g.model, float)
    nats_in_unit = np.log(2) if g.unit == "bits" else 1
    return {
        "entropy": entr(p).sum() / nats_in_unit,
        "cross_entropy": -xlogy(p, q).sum() / nats_in_unit,
        "divergence": rel_entr(p, q).sum() / nats_in_unit,
        "reverse": rel_entr(q, p).sum() / nats_in_unit,
        # One over the geometric mean of the model's probabilities, which needs no logarithm.
        "perplexity": 1 / np.prod(q**p),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    most = (np.log2 if g.unit == "bits" else np.log)(len(g.truth))
    return {
        "neither divergence is negative": min(step["divergence"], step["reverse"]) >= 0,
        "the entropy is at most that of equal shares": step["entropy"] <= most + 1e-9,
    }
