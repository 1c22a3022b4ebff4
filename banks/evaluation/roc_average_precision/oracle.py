from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.stats import rankdata
from sklearn import config_context
from sklearn.metrics import auc, average_precision_score, precision_recall_curve, roc_curve

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    scores, labels = np.array(g.scores, float), np.array(g.labels)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        false_rates, true_rates, levels = roc_curve(labels, scores, drop_intermediate=False)
        average, area = average_precision_score(labels, scores), auc(false_rates, true_rates)
        precisions, _, _ = precision_recall_curve(labels, scores)
    negatives, positives = np.bincount(labels)
    # A positive's rank among all, less its rank among positives, counts the negatives below it.
    wins = rankdata(scores)[labels == 1] - rankdata(scores[labels == 1])
    at = np.flatnonzero(levels >= float(g.threshold))[-1]
    flagged = labels[scores >= float(g.threshold)]
    weights = np.where(flagged, 1, float(g.negative_factor))
    found = {
        "levels": levels[1:],
        "hits": true_rates[1:] * positives,
        "alarms": false_rates[1:] * negatives,
        "precision_curve": precisions[-2::-1],
        "positive_scores": np.sort(scores[labels == 1])[::-1],
        "wins": np.sort(wins)[::-1],
        "false_rates": false_rates[1:],
        "true_rates": true_rates[1:],
        "false_rate": false_rates[at],
        "true_rate": true_rates[at],
        "auc": area,
        "average_precision": average,
    }
    if flagged.size:
        found["precision_in_test"] = flagged.mean()
        found["precision_in_use"] = np.average(flagged, weights=weights)
    return found


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right = expected(g)
    if slip == "axes-swapped":
        return {"auc": auc([0, *right["true_rates"]], [0, *right["false_rates"]])}
    if slip == "every-threshold":
        return {"average_precision": right["precision_curve"].mean()}
    if slip == "mix-ignored":
        return {"precision_in_use": right["precision_in_test"]}
    if slip == "strictly-above":
        lowest = min(score for score in g.scores if score >= g.threshold)
        found = expected(replace(g, threshold=float(lowest) + 1e-9))
        return {
            name: found[name]
            for name in found.keys() & {"false_rate", "true_rate", "precision_in_use"}
        }
    false_rate = 1 - right["precision_in_test"]
    negatives, positives = np.bincount(g.labels)
    flagged = [false_rate * negatives * float(g.negative_factor), right["true_rate"] * positives]
    return {"false_rate": false_rate, "precision_in_use": np.average([0, 1], weights=flagged)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the ROC curve ends at (1, 1)": step["false_rates"][-1] == step["true_rates"][-1] == 1}
