from typing import Any

import numpy as np
from statsmodels.stats.multitest import fdrcorrection, multipletests

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p = np.sort(np.array(g.p_values, float))
    # A p-value exactly on its threshold is rejected, which floats get wrong without this nudge.
    alpha = float(g.alpha) * (1 + 1e-12)
    bonferroni, _, _, threshold = multipletests(p, alpha, "bonferroni", is_sorted=True)
    holm, adjusted, _, _ = multipletests(p, alpha, "holm", is_sorted=True)
    return {
        "bonferroni_threshold": threshold,
        "bonferroni_rejections": bonferroni.sum(),
        "holm_rejections": holm.sum(),
        "bh_rejections": fdrcorrection(p, alpha)[0].sum(),
        "holm_adjusted": adjusted[1],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    holm = step["holm_rejections"]
    return {
        "Holm rejects no fewer than Bonferroni": holm >= step["bonferroni_rejections"],
        "Benjamini-Hochberg rejects no fewer than Holm": step["bh_rejections"] >= holm,
    }
