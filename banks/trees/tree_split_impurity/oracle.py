from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    ginis, drops = zip(*(_stump(split, "gini") for split in g.splits.values()), strict=True)
    entropies, gains = zip(*(_stump(split, "entropy") for split in g.splits.values()), strict=True)
    return {
        "parent_gini": ginis[0],
        "parent_entropy": entropies[0],
        "gini_drops": drops,
        "information_gains": gains,
        "best_by_gini": list(g.splits)[np.argmax(drops)],
        "best_by_entropy": list(g.splits)[np.argmax(gains)],
    }


def _stump(children: list[list[int]], criterion: str) -> tuple[float, float]:
    """The root's impurity and its drop, when the only feature is the child that a row goes to."""
    child, label = np.indices(np.shape(children)).reshape(2, -1)
    weights = np.ravel(children).astype(float)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model = DecisionTreeClassifier(criterion=criterion, random_state=0)
        model.fit(child[:, None].astype(np.float32), label, weights, check_input=False)
    return model.tree_.impurity[0], model.tree_.compute_feature_importances(normalize=False)[0]


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    gains = step["information_gains"]
    return {"a gain is at most the entropy": 0 < min(gains) <= max(gains) <= step["parent_entropy"]}
