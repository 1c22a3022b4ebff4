from itertools import permutations
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.stats.contingency import expected_freq, relative_risk

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    found = _audit(g) if g.groups else {}
    by_label = np.array([[c.fp + c.tn, c.tp + c.fn] for c in g.groups.values()])
    if g.group_sizes:
        by_label = np.transpose([np.subtract(g.group_sizes, g.group_positives), g.group_positives])
    if by_label.all():
        found["positive_weights"] = (expected_freq(by_label) / by_label)[:, 1]
    return found


def _audit(g: Given) -> dict[str, Any]:
    """Rebuild the data, with a row for each person, and regress on the group."""
    counts = np.array([[[c.tn, c.fp], [c.fn, c.tp]] for c in g.groups.values()])
    group, label, prediction = np.repeat(np.indices(counts.shape).reshape(3, -1), counts.ravel(), 1)
    members = np.eye(len(counts))[group]

    def rates(outcome: np.ndarray, rows: Any = slice(None)) -> np.ndarray:
        return np.asarray(np.linalg.lstsq(members[rows], outcome[rows])[0])

    found: dict[str, Any] = {"selection_rates": rates(prediction), "base_rates": rates(label)}
    if prediction.any():
        pairs = permutations([(each[:, 1].sum(), each.sum()) for each in counts], 2)
        ratios = [relative_risk(*one, *other).relative_risk for one, other in pairs]
        found["parity_difference"] = np.ptp(found["selection_rates"])
        found["parity_ratio"] = np.nanmin(ratios)
        # None is over five fourths of another. The nudge lets exactly that pass in floats.
        found["passes_four_fifths"] = bool(np.nanmax(ratios) <= 1.25 + 1e-12)
    if counts.sum(axis=2).all():
        fpr, tpr = (rates(prediction, label == y) for y in (0, 1))
        found |= {"true_positive_rates": tpr, "tpr_gap": np.ptp(tpr)}
        found |= {"false_positive_rates": fpr, "fpr_gap": np.ptp(fpr)}
    if counts[:, :, 1].any(axis=1).all():
        found["precisions"] = rates(label, prediction == 1)
    return found


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right = expected(g)
    if slip == "ratio-inverted":
        return {"parity_ratio": 1 / right["parity_ratio"], "passes_four_fifths": True}
    if slip == "weights-inverted":
        return {"positive_weights": 1 / right["positive_weights"]}
    if slip == "precision-for-recall":
        return {"tpr_gap": np.ptp(right["precisions"])}
    # Exchanging the two kinds of error exchanges the labels with the predictions.
    groups = {name: replace(each, fp=each.fn, fn=each.fp) for name, each in g.groups.items()}
    exchanged = expected(replace(g, groups=groups))
    parity = ("selection_rates", "parity_difference", "parity_ratio", "passes_four_fifths")
    return {name: exchanged[name] for name in parity if name in exchanged}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    if "positive_weights" not in step:
        return {}
    bases = np.divide(g.group_positives, g.group_sizes) if g.group_sizes else step["base_rates"]
    weighted = np.multiply(step["positive_weights"], bases)
    return {"the weighted base rates are equal": np.ptp(weighted) < 1e-9}
