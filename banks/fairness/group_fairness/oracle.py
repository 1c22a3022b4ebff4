from typing import Any

import numpy as np
from scipy.stats.contingency import expected_freq
from sklearn import config_context
from sklearn.metrics import confusion_matrix

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    selected, rates, by_label = [], [], []
    for group in g.groups.values():
        counts = [group.tp, group.fp, group.fn, group.tn]
        labels, predictions = np.repeat([1, 0, 1, 0], counts), np.repeat([1, 1, 0, 0], counts)
        selected.append(predictions.mean())
        by_label.append(np.bincount(labels))
        with config_context(skip_parameter_validation=True, assume_finite=True):
            rates.append(confusion_matrix(labels, predictions, normalize="true")[:, 1])
    fpr_gap, tpr_gap = np.ptp(rates, axis=0)
    ratio = min(selected) / max(selected)
    return {
        "selection_rates": selected,
        "parity_difference": np.ptp(selected),
        "parity_ratio": ratio,
        # Exactly four fifths passes, which floats get wrong without this nudge.
        "passes_four_fifths": ratio >= 0.8 - 1e-12,
        "tpr_gap": tpr_gap,
        "fpr_gap": fpr_gap,
        "positive_weights": (expected_freq(by_label) / by_label)[:, 1],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first, second = np.multiply(step["positive_weights"], step["base_rates"])
    return {"the weighted base rates are equal": abs(first - second) < 1e-9}
