from typing import Any

import numpy as np
from scipy.spatial import KDTree
from sklearn import config_context
from sklearn.neighbors import KNeighborsClassifier

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    points, query = np.array(g.points, float), np.array(g.query, float)
    labels = np.array(g.labels)
    distances, order = KDTree(points).query(query, k=list(range(1, len(points) + 1)))
    model = KNeighborsClassifier(g.weighted_size, weights="distance", algorithm="kd_tree")
    with config_context(skip_parameter_validation=True, assume_finite=True):
        shares = model.fit(points, labels).predict_proba(query[None])[0]
    scale = np.where(np.arange(len(query)) == 1, float(g.stretch), 1)
    ranked = labels[np.asarray(order)]
    return {
        "distances": np.asarray(distances)[: g.weighted_size],
        "classes": [("zero", "one")[np.bincount(ranked[:k]).argmax()] for k in g.vote_sizes],
        "share": shares @ model.classes_,
        "closest": str(KDTree(points * scale).query(query * scale)[1] + 1),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"no two points are equally far": len(set(step["squares"])) == len(g.points)}
