from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import brentq
from scipy.stats.contingency import margins
from sklearn.utils.class_weight import compute_class_weight

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    labels = np.repeat([0, 1], [g.negatives, g.positives])
    # A row for each action (pass, flag) and a column for each true class.
    costs = np.array([[0, g.false_negative_cost], [g.false_positive_cost, 0]], float)
    real_rate = float(g.true_positive_rate or labels.mean())
    posterior = _posterior(g, real_rate)
    commoner = np.bincount(labels).argmax()
    passing, flagging = costs @ posterior
    return {
        "majority_accuracy": np.mean(labels == commoner),
        "majority_recall": np.mean(labels[labels == 1] == commoner),
        "real_rate": real_rate,
        "balanced_weights": compute_class_weight("balanced", classes=np.arange(2), y=labels),
        "threshold": brentq(lambda p: np.diff(costs @ [1 - p, p])[0], 0, 1),
        "corrected_probability": posterior[1],
        "above_cost_threshold": bool(flagging < passing - 1e-9),
    }


def _posterior(g: Given, real_rate: float) -> np.ndarray:
    """Bayes' rule on a population with two kinds of case: those like the new one, and the rest."""
    q, share = float(g.model_probability), float(g.training_positive_rate)
    alike = 1e-3 * np.array([1 - q, q])
    training = np.array([alike, [1 - share, share] - alike])
    in_use = training / margins(training)[1] * [1 - real_rate, real_rate]
    return np.asarray(in_use[0] / in_use[0].sum())


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "costs-swapped":
        alarm, miss = g.false_positive_cost, g.false_negative_cost
        return expected(replace(g, false_positive_cost=miss, false_negative_cost=alarm))
    right = expected(g)
    if slip == "weights-not-halved":
        return {"balanced_weights": 2 * right["balanced_weights"]}
    p = float(g.model_probability)
    if slip == "scaled-probability":
        p *= right["real_rate"] / g.training_positive_rate
    return {"corrected_probability": p, "above_cost_threshold": bool(p > right["threshold"] + 1e-9)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    light, heavy = step["balanced_weights"]
    is_rarer = step["real_rate"] < g.training_positive_rate - 1e-9
    is_lowered = step["corrected_probability"] < g.model_probability - 1e-9
    return {
        "both classes weigh the same": abs(light * g.negatives - heavy * g.positives) < 1e-6,
        "a rarer class lowers the probability": is_rarer == is_lowered,
    }
