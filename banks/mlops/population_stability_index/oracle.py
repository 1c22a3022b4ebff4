from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import rel_entr

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _index(g, _both_ways)


def _both_ways(a: np.ndarray, e: np.ndarray) -> Any:
    """The index is the sum of the two KL divergences."""
    return rel_entr(a, e) + rel_entr(e, a)


def _index(g: Given, contributions: Callable[[Any, Any], Any]) -> dict[str, Any]:
    e, a = np.array(g.expected_shares, float), np.array(g.actual_shares, float)
    terms = contributions(a, e)
    starts = [0, len(e) // 2]
    merged = contributions(np.add.reduceat(a, starts), np.add.reduceat(e, starts)).sum()
    found = {"terms": terms, "psi": terms.sum(), "band": _band(g, terms.sum())}
    return found | ({"merged_psi": merged} if len(e) > 2 else {})


def _band(g: Given, psi: float) -> str:
    return ["stable", "watch", "act"][int(np.digitize(psi, np.array(g.band_limits, float)))]


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "common-log":
        return _index(g, lambda a, e: _both_ways(a, e) / np.log(10))
    if slip == "one-direction":
        return _index(g, rel_entr)
    terms = expected(g)["terms"]
    if slip == "averaged":
        return {"psi": terms.mean(), "band": _band(g, terms.mean())}
    return {"merged_psi": terms.sum()}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "no contribution is negative": min(step["terms"]) >= 0,
        "merging bins does not raise the index": step.get("merged_psi", 0) <= step["psi"] + 1e-12,
    }
