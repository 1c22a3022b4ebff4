from typing import Any

import numpy as np
from msgspec.structs import replace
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
    selected = [label[(group == k) & (prediction == 1)] for k in (0, 1)]
    return {
        "selection_rates": np.polyval(everyone, [0, 1]),
        "parity_difference": abs(everyone[0]),
        "parity_ratio": min(ratios),
        # Neither is over five fourths of the other. The nudge lets exactly that pass in floats.
        "passes_four_fifths": max(ratios) <= 1.25 + 1e-12,
        "true_positive_rates": np.polyval(positives, [0, 1]),
        "false_positive_rates": np.polyval(negatives, [0, 1]),
        "tpr_gap": abs(positives[0]),
        "fpr_gap": abs(negatives[0]),
        "positive_weights": (expected_freq(by_label) / by_label)[:, 1],
        "base_rates": [label[group == k].mean() for k in (0, 1)],
    } | ({"precisions": [each.mean() for each in selected]} if all(map(len, selected)) else {})


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right = expected(g)
    if slip == "ratio-inverted":
        return {"parity_ratio": 1 / right["parity_ratio"], "passes_four_fifths": True}
    if slip == "weights-inverted":
        return {"positive_weights": 1 / right["positive_weights"]}
    # Exchanging the two kinds of error exchanges the labels with the predictions.
    groups = {name: replace(each, fp=each.fn, fn=each.fp) for name, each in g.groups.items()}
    exchanged = expected(replace(g, groups=groups))
    if slip == "precision-for-recall":
        return {"tpr_gap": exchanged["tpr_gap"]}
    parity = ("selection_rates", "parity_difference", "parity_ratio", "passes_four_fifths")
    return {name: exchanged[name] for name in parity}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first, second = np.multiply(step["positive_weights"], step["base_rates"])
    return {"the weighted base rates are equal": abs(first - second) < 1e-9}
