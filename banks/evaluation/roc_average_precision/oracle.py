from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.metrics import auc, average_precision_score, roc_curve

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    scores, labels = np.array(g.scores, float), np.array(g.labels)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        false_rates, true_rates, levels = roc_curve(labels, scores, drop_intermediate=False)
        average, area = average_precision_score(labels, scores), auc(false_rates, true_rates)
    at = np.flatnonzero(levels >= float(g.threshold))[-1]
    flagged = labels[scores >= float(g.threshold)]
    weights = np.where(flagged, 1, float(g.negative_factor))
    return {
        "false_rates": false_rates[1:],
        "true_rates": true_rates[1:],
        "false_rate": false_rates[at],
        "true_rate": true_rates[at],
        "auc": area,
        "average_precision": average,
        "precision_in_use": np.average(flagged, weights=weights),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the ROC curve ends at (1, 1)": step["false_rates"][-1] == step["true_rates"][-1] == 1}
