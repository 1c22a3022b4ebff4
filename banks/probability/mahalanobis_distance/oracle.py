from typing import Any

import numpy as np
from scipy.spatial import distance
from scipy.stats import chi, multivariate_normal

from .family import NAMES, Given


def expected(g: Given) -> dict[str, Any]:
    mean, covariance = np.array(g.mean, float), np.array(g.covariance, float)
    points, inverse = np.array(g.points, float), np.linalg.inv(covariance)
    distances = np.array([distance.mahalanobis(point, mean, inverse) for point in points])
    limit = round(chi.isf(0.05, len(mean)), 3)
    return {
        "fact.limit": limit,
        "fact.beyond": [NAMES[i] for i in np.flatnonzero(distances > limit + 1e-12)],
        "offsets": points - mean,
        "euclidean_distances": [distance.euclidean(point, mean) for point in points],
        "inverse": inverse,
        "distances": distances,
    } | _most_unusual(-multivariate_normal.logpdf(points, mean, covariance))


def _most_unusual(scores: np.ndarray) -> dict[str, str]:
    if scores.size == 1:
        return {}
    is_tied = (scores > scores.max() - 1e-9).sum() > 1
    return {"more_unusual": "equal" if is_tied else NAMES[scores.argmax()]}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    covariance = np.array(g.covariance, float)
    # What the student's inverse is in truth the inverse of.
    inverted = {
        "correlation-ignored": np.diag(covariance.diagonal()),
        "sign-kept": 2 * np.diag(covariance.diagonal()) - covariance,
    }.get(slip, covariance)
    inverse = np.linalg.inv(inverted)
    metric = covariance if slip == "not-inverted" else inverse
    mean, *points = np.array([g.mean, *g.points], float)
    distances = np.array([distance.mahalanobis(point, mean, metric) for point in points])
    return {
        "inverse": inverse,
        "distances": distances**2 if slip == "no-root" else distances,
    } | _most_unusual(distances)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    narrow, wide = np.sqrt(np.linalg.eigvalsh(np.array(g.covariance, float)))[[0, -1]]
    straight, scaled = np.array([step["euclidean_distances"], step["distances"]])
    return {
        "each distance is scaled by a spread between the principal axes'": bool(
            np.all((narrow * scaled - 1e-9 <= straight) & (straight <= wide * scaled + 1e-9))
        )
    }
