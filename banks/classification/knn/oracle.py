from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.neighbors import KNeighborsClassifier

from .family import NAMES, Given


def expected(g: Given) -> dict[str, Any]:
    points, query = np.array(g.points, float), np.array(g.query, float)
    order = _ranking(g, "euclidean")[1][: max(*g.vote_sizes, g.weighted_size)]
    ranked, numbers = np.array(g.labels)[order], np.arange(len(points)) + 1
    columns = {"votes": 1} if max(g.labels) < 2 else {f"votes_{y}": y for y in g.labels}
    found = _answers(g, "euclidean") | {
        "numbers": numbers,
        "squares": cdist([query], points, "sqeuclidean")[0],
        "ranks": numbers[: len(order)],
        "neighbours": numbers[order],
        "neighbour_labels": ranked,
        "sizes": g.vote_sizes,
        "fact.can_tie": any(_winner(np.array(votes)) == "tie" for votes in _some_votes(g)),
        **{name: [sum(ranked[:k] == y) for k in g.vote_sizes] for name, y in columns.items()},
    }
    if len(query) == 2:
        found["first_gaps"], found["second_gaps"] = (points - query).T
    if len(query) > 1:
        found["stretched_numbers"] = numbers
        found["stretched_squares"] = cdist([query], points, "sqeuclidean", w=_scale(g) ** 2)[0]
    if "share" in found:
        found["weights"] = np.reciprocal(found["distances"])
    return found


def _answers(g: Given, metric: str, weights: Any = "distance") -> dict[str, Any]:
    distances, order = _ranking(g, metric)
    points, labels = np.array(g.points, float)[order], np.array(g.labels)[order]
    k = g.weighted_size
    found = {"distances": distances[:k], "classes": [_winner(labels[:n]) for n in g.vote_sizes]}
    if distances[0]:
        model = KNeighborsClassifier(k, weights=weights, metric=metric, algorithm="kd_tree")
        with config_context(skip_parameter_validation=True, assume_finite=True):
            shares = model.fit(points[:k], labels[:k]).predict_proba(np.array([g.query], float))
        found["share"] = shares[0] @ (model.classes_ == 1)
    if len(g.query) > 1:
        found["closest"] = str(_ranking(g, metric, _scale(g))[1][0] + 1)
    return found


def _winner(labels: np.ndarray) -> str:
    counts = np.bincount(labels)
    return "tie" if sum(counts == counts.max()) > 1 else NAMES[counts.argmax()]


def _some_votes(g: Given) -> Iterator[tuple[int, ...]]:
    """Every vote among up to three classes, which are enough for any tie."""
    classes = range(2 if max(g.labels) < 2 else min(len(set(g.labels)), 3))
    for k in g.vote_sizes:
        yield from combinations_with_replacement(classes, k)


def _scale(g: Given) -> np.ndarray:
    return np.where(np.arange(len(g.query)) == 1, float(g.stretch), 1)


def _ranking(g: Given, metric: Any, scale: Any = 1) -> tuple[np.ndarray, np.ndarray]:
    """The distances, nearest first, and their points. A tie goes to the lower number."""
    query, points = np.array([g.query], float) * scale, np.array(g.points, float) * scale
    distances = cdist(query, points, metric)[0]
    return np.sort(distances), np.argsort(distances.round(9), kind="stable")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "stretch-not-squared":
        return {"closest": str(_ranking(g, "euclidean", _scale(g) ** 0.5)[1][0] + 1)}
    if slip == "no-root":
        return {"distances": _ranking(g, "sqeuclidean")[0][: g.weighted_size]}
    if slip == "manhattan":
        return _answers(g, "cityblock")
    if slip == "kth-alone":
        order = _ranking(g, "euclidean")[1]
        return {"classes": [NAMES[g.labels[order[k - 1]]] for k in g.vote_sizes]}
    return _answers(g, "euclidean", weights=lambda distances: distances)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the nearest comes first": step["distances"] == sorted(step["distances"])}
