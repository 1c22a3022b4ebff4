from typing import Any

import numpy as np
from statsmodels.stats.multitest import fdrcorrection, multipletests

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p, alpha = _sorted(g)
    bonferroni, _, _, threshold = multipletests(p, alpha, "bonferroni", is_sorted=True)
    holm, adjusted, _, _ = multipletests(p, alpha, "holm", is_sorted=True)
    return {
        "bonferroni_threshold": threshold,
        "bonferroni_rejections": bonferroni.sum(),
        "holm_ranks": np.argsort(p) + 1,
        "holm_passes": _among_the_rest(p) <= alpha,
        "holm_rejections": holm.sum(),
        "bh_passes": _bh_passes(p, alpha),
        "bh_rejections": fdrcorrection(p, alpha)[0].sum(),
        "holm_adjusted": adjusted[1],
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    p, alpha = _sorted(g)
    if slip == "uncorrected":
        return {"bonferroni_threshold": alpha, "bonferroni_rejections": np.sum(p <= alpha)}
    if slip == "holm-never-stops":
        return {"holm_rejections": np.sum(_among_the_rest(p) <= alpha)}
    if slip == "bh-stops-early":
        return {"bh_rejections": np.cumprod(_bh_passes(p, alpha)).sum()}
    if slip == "bonferroni-adjusted":
        return {"holm_adjusted": multipletests(p, method="bonferroni")[1][1]}
    return {"holm_adjusted": _among_the_rest(p)[1]}


def _sorted(g: Given) -> tuple[Any, float]:
    # A p-value exactly on its threshold is rejected, which floats get wrong without this nudge.
    return np.sort(np.array(g.p_values, float)), float(g.alpha) * (1 + 1e-12)


def _among_the_rest(p: Any) -> Any:
    """Each p-value with Bonferroni's adjustment, once the smaller ones are set aside."""
    return np.array([multipletests(p[i:], method="bonferroni")[1][0] for i in range(len(p))])


def _bh_passes(p: Any, alpha: float) -> list[bool]:
    """Whether each is rejected when no larger p-value can carry it."""
    ranks = np.arange(len(p))
    return [fdrcorrection(np.where(ranks > i, 1, p), alpha)[0][i] for i in ranks]


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    holm = step["holm_rejections"]
    return {
        "Holm rejects no fewer than Bonferroni": holm >= step["bonferroni_rejections"],
        "Benjamini-Hochberg rejects no fewer than Holm": step["bh_rejections"] >= holm,
    }
