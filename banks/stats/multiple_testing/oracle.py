from itertools import product
from typing import Any

import numpy as np
from statsmodels.stats.multitest import fdrcorrection, multipletests

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p, alpha = _sorted(g)
    bonferroni, _, _, threshold = multipletests(p, alpha, "bonferroni", is_sorted=True)
    adjusted = _closed_test(p)
    return {
        "bonferroni_threshold": threshold,
        "bonferroni_rejections": bonferroni.sum(),
        "holm_ranks": np.argsort(p) + 1,
        "holm_passes": _among_the_rest(p) <= alpha,
        "holm_rejections": np.sum(adjusted <= alpha),
        "bh_passes": _bh_passes(p, alpha),
        "bh_rejections": fdrcorrection(p, alpha)[0].sum(),
    } | _asked(g, adjusted)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    p, alpha = _sorted(g)
    if slip == "uncorrected":
        return {"bonferroni_threshold": alpha, "bonferroni_rejections": np.sum(p <= alpha)}
    if slip == "holm-never-stops":
        return {"holm_rejections": np.sum(_among_the_rest(p) <= alpha)}
    if slip == "bh-stops-early":
        return {"bh_rejections": np.cumprod(_bh_passes(p, alpha)).sum()}
    if slip == "bonferroni-adjusted":
        return _asked(g, multipletests(p, method="bonferroni")[1])
    return _asked(g, _among_the_rest(p))


def shortcuts(g: Given) -> dict[str, dict[str, Any]]:
    p, alpha = _sorted(g)
    return {
        "count the p-values under alpha": {"bh_rejections": np.sum(p <= alpha)},
        "scale the one p-value": _asked(g, _among_the_rest(p)),
        "scale the smallest p-value": {"holm_adjusted": len(p) * p[0]},
    }


def _asked(g: Given, adjusted: Any) -> dict[str, Any]:
    rank = g.adjusted_rank
    return {"holm_adjusted": adjusted[rank - 1]} if rank <= len(adjusted) else {}


def _closed_test(p: Any) -> Any:
    """Holm's adjusted p-value is the worst of Bonferroni's, over all sets that hold the test."""
    sets = np.array(list(product((False, True), repeat=len(p))))[1:]
    of_set = sets.sum(axis=1) * np.where(sets, p, np.inf).min(axis=1)
    return (sets * of_set[:, None]).max(axis=0).clip(max=1)


def _sorted(g: Given) -> tuple[Any, float]:
    # A p-value exactly on its threshold is rejected, which floats get wrong without this nudge.
    return np.sort(np.array(g.p_values, float)), float(g.alpha) * (1 + 1e-12)


def _among_the_rest(p: Any) -> Any:
    """Each p-value with Bonferroni's adjustment, once the smaller ones are set aside."""
    return np.array([min(p[i:].size * p[i], 1) for i in range(len(p))])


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
