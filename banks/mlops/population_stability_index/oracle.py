from typing import Any

import numpy as np
from scipy.special import rel_entr
from scipy.stats import entropy

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    e, a = np.array(g.expected_shares, float), np.array(g.actual_shares, float)
    psi = _both_divergences(a, e)
    starts = [0, len(e) // 2]
    return {
        "terms": rel_entr(a, e) + rel_entr(e, a),
        "psi": psi,
        "band": ["stable", "watch", "act"][np.digitize(psi, np.array(g.band_limits, float))],
        "merged_psi": _both_divergences(np.add.reduceat(a, starts), np.add.reduceat(e, starts)),
    }


def _both_divergences(a: np.ndarray, e: np.ndarray) -> float:
    return float(entropy(a, e) + entropy(e, a))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "no contribution is negative": min(step["terms"]) >= 0,
        "merging bins does not raise the index": step["merged_psi"] <= step["psi"] + 1e-12,
    }
