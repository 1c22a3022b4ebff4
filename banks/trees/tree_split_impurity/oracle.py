from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeClassifier

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _gini(g, *_impurities(g, "gini")) | _entropy(g, *_impurities(g, "entropy"))


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "purity":
        # One minus each impurity, so that every drop turns into a rise.
        parent, drops = _impurities(g, "gini")
        return _gini(g, 1 - parent, -drops)
    if slip == "natural-log":
        parent, gains = _impurities(g, "entropy")
        return _entropy(g, parent * np.log(2), gains * np.log(2))
    gini, entropy = (_impurities(g, each, by_size=False) for each in ("gini", "entropy"))
    return _gini(g, *gini) | _entropy(g, *entropy)


def _gini(g: Given, parent: float, drops: Any) -> dict[str, Any]:
    return {"parent_gini": parent, "gini_drops": drops, "best_by_gini": _best(g, drops)}


def _entropy(g: Given, parent: float, gains: Any) -> dict[str, Any]:
    return {
        "parent_entropy": parent,
        "information_gains": gains,
        "best_by_entropy": _best(g, gains),
    }


def _best(g: Given, drops: Any) -> str:
    """The earlier split wins a tie."""
    return list(g.splits)[np.argmax(drops > drops.max() - 1e-12)]


def _impurities(g: Given, criterion: str, by_size: bool = True) -> tuple[float, Any]:
    """The parent's impurity, and the drop that each split gives."""
    trees = [_stump(split, criterion) for split in g.splits.values()]
    parent = trees[0].impurity[0]
    if not by_size:
        return parent, parent - np.array([tree.impurity[1:].mean() for tree in trees])
    return parent, np.array(
        [tree.compute_feature_importances(normalize=False)[0] for tree in trees]
    )


def _stump(children: list[list[int]], criterion: str) -> Any:
    """The tree that grows when the only feature is the child that a row goes to."""
    child, label = np.indices(np.shape(children)).reshape(2, -1)
    weights = np.ravel(children).astype(float)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model = DecisionTreeClassifier(criterion=criterion, random_state=0)
        model.fit(child[:, None].astype(np.float32), label, weights, check_input=False)
    return model.tree_


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    gains = step["information_gains"]
    return {"a gain is at most the entropy": 0 < min(gains) <= max(gains) <= step["parent_entropy"]}
