from typing import Any

import numpy as np
from scipy.stats.contingency import crosstab, expected_freq, relative_risk

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    """Rebuild the data, with a row for each person, and regress the prediction on the group."""
    counts = [n for each in g.groups.values() for n in (each.tn, each.fp, each.fn, each.tp)]
    group, label, prediction = np.repeat(np.indices((2, 2, 2)).reshape(3, -1), counts, axis=1)
    everyone, positives, negatives = (
        np.polyfit(group[rows], prediction[rows], 1)
        for rows in (label >= 0, label == 1, label == 0)
    )
    first, second = ((prediction[group == k].sum(), np.sum(group == k)) for k in (0, 1))
    ratios = [relative_risk(*order).relative_risk for order in (first + second, second + first)]
    by_label = crosstab(group, label).count
    return {
        "selection_rates": np.polyval(everyone, [0, 1]),
        "parity_difference": abs(everyone[0]),
        "parity_ratio": min(ratios),
        # Neither is over five fourths of the other. The nudge lets exactly that pass in floats.
        "passes_four_fifths": max(ratios) <= 1.25 + 1e-12,
        "tpr_gap": abs(positives[0]),
        "fpr_gap": abs(negatives[0]),
        "positive_weights": (expected_freq(by_label) / by_label)[:, 1],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first, second = np.multiply(step["positive_weights"], step["base_rates"])
    return {"the weighted base rates are equal": abs(first - second) < 1e-9}
