import warnings
from typing import Any

import numpy as np
from scipy.cluster.vq import kmeans2, vq

from .family import NAMES, Given


def expected(g: Given) -> dict[str, Any]:
    points, start, means, clusters = _one_round(g)
    again, numbers = vq(points, means)[0], np.arange(len(points)) + 1
    return {
        "first_numbers": numbers,
        "first_clusters": [NAMES[k] for k in clusters],
        "start_cost": np.sum(vq(points, start)[1] ** 2),
        "means": means,
        "second_numbers": numbers,
        "second_clusters": [NAMES[k] for k in again],
        "new_cost": sum(
            np.var(points[clusters == k], axis=0).sum() * np.sum(clusters == k)
            for k in np.unique(clusters)
        ),
        "moved": np.count_nonzero(again != clusters),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    points, start, means, clusters = _one_round(g)
    if slip == "old-centroid-counted":
        return {"means": kmeans2(np.vstack([points, start]), start, iter=1, minit="matrix")[0]}
    if slip == "reassigned-early":
        return {"new_cost": np.sum(vq(points, means)[1] ** 2)}
    distances = np.linalg.norm(points - np.array([start[clusters], means[clusters]]), axis=2)
    costs = distances.sum(axis=1) if slip == "not-squared" else np.mean(distances**2, axis=1)
    return {"start_cost": costs[0], "new_cost": costs[1]}


def _one_round(g: Given) -> tuple[Any, Any, Any, Any]:
    points, start = np.array(g.points, float), np.array(g.centroids, float)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")
        means, clusters = kmeans2(points, start.copy(), iter=1, minit="matrix")
    return points, start, means, clusters


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"moving the centroids does not raise the cost": step["new_cost"] <= step["start_cost"]}
