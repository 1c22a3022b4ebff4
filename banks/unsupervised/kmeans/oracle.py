from typing import Any

import numpy as np
from scipy.cluster.vq import kmeans2, vq

from .family import NAMES, Given


def expected(g: Given) -> dict[str, Any]:
    points, start = np.array(g.points, float), np.array(g.centroids, float)
    means, clusters = kmeans2(points, start.copy(), iter=1, minit="matrix")
    return {
        "first_clusters": [NAMES[k] for k in clusters],
        "start_cost": np.sum(vq(points, start)[1] ** 2),
        "means": means,
        "new_cost": sum(
            np.var(points[clusters == k], axis=0).sum() * np.sum(clusters == k)
            for k in np.unique(clusters)
        ),
        "moved": np.count_nonzero(vq(points, means)[0] != clusters),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"moving the centroids does not raise the cost": step["new_cost"] <= step["start_cost"]}
