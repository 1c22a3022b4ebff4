from typing import Any

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.neighbors import KNeighborsClassifier

from .family import Given

_CLASSES = ("zero", "one")


def expected(g: Given) -> dict[str, Any]:
    points, query = np.array(g.points, float), np.array(g.query, float)
    labels = np.array(g.labels)
    distances, order = KDTree(points).query(query, k=list(range(1, len(points) + 1)))
    model = KNeighborsClassifier(g.weighted_size, weights="distance", algorithm="kd_tree")
    with config_context(skip_parameter_validation=True, assume_finite=True):
        shares = model.fit(points, labels).predict_proba(query[None])[0]
    scale = np.where(np.arange(len(query)) == 1, float(g.stretch), 1)
    ranked = labels[np.asarray(order)]
    used, numbers = max(*g.vote_sizes, g.weighted_size), np.arange(len(points)) + 1
    gaps = dict(zip(("first_gaps", "second_gaps"), (points - query).T, strict=False))
    return {
        **(gaps if len(query) == 2 else {}),
        "numbers": numbers,
        "squares": cdist([query], points, "sqeuclidean")[0],
        "ranks": numbers[:used],
        "neighbours": numbers[order][:used],
        "neighbour_labels": ranked[:used],
        "sizes": g.vote_sizes,
        "votes": [np.count_nonzero(ranked[:k]) for k in g.vote_sizes],
        "stretched_numbers": numbers,
        "stretched_squares": cdist([query * scale], points * scale, "sqeuclidean")[0],
        "distances": np.asarray(distances)[: g.weighted_size],
        "classes": _majorities(g, ranked),
        "weights": 1 / np.asarray(distances)[: g.weighted_size],
        "share": shares @ model.classes_,
        "closest": str(KDTree(points * scale).query(query * scale)[1] + 1),
    }


def _majorities(g: Given, ranked: np.ndarray) -> list[str]:
    return [_CLASSES[np.bincount(ranked[:k]).argmax()] for k in g.vote_sizes]


def slipped(g: Given, slip: str) -> dict[str, Any]:
    labels, nearest = np.array(g.labels), slice(g.weighted_size)
    stretch = np.where(np.arange(len(g.query)) == 1, float(g.stretch), 1)
    if slip == "stretch-not-squared":
        return {"closest": str(_ranking(g, "sqeuclidean", stretch)[1][0] + 1)}
    if slip == "no-root":
        return {"distances": _ranking(g, "sqeuclidean")[0][nearest]}
    if slip == "manhattan":
        distances, order = _ranking(g, "cityblock")
        return {
            "distances": distances[nearest],
            "classes": _majorities(g, labels[order]),
            "share": np.average(labels[order][nearest], weights=1 / distances[nearest]),
            "closest": str(_ranking(g, "cityblock", stretch)[1][0] + 1),
        }
    distances, order = _ranking(g, "euclidean")
    if slip == "kth-alone":
        return {"classes": [_CLASSES[labels[order][k - 1]] for k in g.vote_sizes]}
    return {"share": np.average(labels[order][nearest], weights=distances[nearest])}


def _ranking(g: Given, metric: Any, weights: Any = None) -> tuple[np.ndarray, np.ndarray]:
    """The distances, nearest first, and their points. A tie goes to the lower number."""
    distances = cdist(np.array([g.query], float), np.array(g.points, float), metric, w=weights)[0]
    return np.sort(distances), np.argsort(distances, kind="stable")


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"no two points are equally far": len(set(step["squares"])) == len(g.points)}
