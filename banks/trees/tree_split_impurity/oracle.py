from functools import cache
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
    by_split = {"gini_drops": drops, "best_by_gini": _best(g, drops)} if g.splits else {}
    return {"parent_gini": parent} | by_split


def _entropy(g: Given, parent: float, gains: Any) -> dict[str, Any]:
    by_split = {"information_gains": gains, "best_by_entropy": _best(g, gains)} if g.splits else {}
    return {"parent_entropy": parent} | by_split


def _best(g: Given, drops: Any) -> str:
    """The earlier split wins a tie."""
    return list(g.splits)[np.argmax(drops > drops.max() - 1e-12)]


def _impurities(g: Given, criterion: str, by_size: bool = True) -> tuple[float, Any]:
    """The parent's impurity, and the drop that each split gives."""
    parent = _tree((tuple(g.parent_counts),), criterion).impurity[0]
    left = []
    for split in g.splits.values():
        children = np.array([child for child in split if any(child)])
        # Scaled to one size, the children count equally.
        weights = children if by_size else children / children.sum(1)[:, None]
        tree = _tree(tuple(map(tuple, weights)), criterion)
        left.append(tree.impurity[0] - tree.compute_feature_importances(normalize=False)[0])
    return parent, parent - np.array(left)


@cache
def _tree(children: tuple[tuple[float, ...], ...], criterion: str) -> Any:
    """The tree that grows when the only feature is the child that a row goes to."""
    child, label = np.indices(np.shape(children)).reshape(2, -1)
    weights = np.ravel(children).astype(float)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model = DecisionTreeClassifier(criterion=criterion, random_state=0)
        model.fit(child[:, None].astype(np.float32), label, weights, check_input=False)
    return model.tree_


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    gains, entropy = step.get("information_gains", []), step["parent_entropy"]
    return {"a gain is at most the entropy": all(-1e-9 < each < entropy + 1e-9 for each in gains)}
