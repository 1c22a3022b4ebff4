from typing import Any

import numpy as np
from scipy.special import entr, rel_entr, xlogy

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p, q = np.array([g.truth, g.model], float)
    return _measures(p, q, _bases(g)[0])


def _bases(g: Given) -> tuple[float, float]:
    """That of the unit, and the other."""
    return (2, np.e) if g.unit == "bits" else (np.e, 2)


def _measures(p: np.ndarray, q: np.ndarray, base: float) -> dict[str, Any]:
    nats = {
        "entropy": entr(p),
        "cross_entropy": -xlogy(p, q),
        "divergence": rel_entr(p, q),
        "reverse": rel_entr(q, p),
    }
    found = {name: terms.sum() / np.log(base) for name, terms in nats.items()}
    # One over the geometric mean of the model's probabilities, which needs no logarithm.
    found["perplexity"] = 1 / np.prod(q**p) if np.prod(q**p) else np.inf
    return {name: value for name, value in found.items() if np.isfinite(value)}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    (p, q), (base, other) = np.array([g.truth, g.model], float), _bases(g)
    if slip in ("other-unit", "base-ten"):
        return _measures(p, q, 10 if slip == "base-ten" else other)
    right = _measures(p, q, base)
    if slip == "roles-swapped":
        cross = _measures(q, p, base)["cross_entropy"]
        gap = cross - right["entropy"]
        return {"cross_entropy": cross, "divergence": gap, "perplexity": 1 / np.prod(p**q)}
    if slip == "ratio-upside-down":
        nats = {"divergence": xlogy(p, q) - xlogy(p, p), "reverse": xlogy(q, p) - xlogy(q, q)}
        return {name: terms.sum() / np.log(base) for name, terms in nats.items() if name in right}
    if slip == "symmetric":
        return {"reverse": right["divergence"]}
    if slip == "perplexity-of-truth":
        return {"perplexity": 1 / np.prod(p**p)}
    return {"perplexity": other ** right["cross_entropy"]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    most = (np.log2 if g.unit == "bits" else np.log)(len(g.truth))
    return {
        "neither divergence is negative": min(step.get("divergence", 0), step.get("reverse", 0))
        >= 0,
        "the entropy is at most that of equal shares": step["entropy"] <= most + 1e-9,
    }
