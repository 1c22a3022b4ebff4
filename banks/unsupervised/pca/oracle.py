from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.decomposition import PCA

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    points = np.array(g.points, float)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model = PCA(1, svd_solver="full")
        scores = model.fit_transform(points)
        rebuilt = model.inverse_transform(scores)
    component = model.components_[0]
    sign = np.sign(component[np.abs(component) > 1e-12][0])
    found = {
        "numbers": np.arange(len(points)) + 1,
        "covariance": np.cov(points.T),
        "variance": model.explained_variance_[0],
        "share": model.explained_variance_ratio_[0],
        "error": np.sum((points - rebuilt) ** 2),
    }
    if np.isclose(*np.linalg.svdvals(points - model.mean_)[:2]):
        return found
    return found | {
        "component": sign * component,
        "score": sign * scores[g.projected - 1, 0],
        "rebuilt": rebuilt[g.projected - 1],
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    points, right = np.array(g.points, float), expected(g)
    covariance, u, mean = right["covariance"], right.get("component", np.nan), points.mean(axis=0)
    if slip == "divided-by-n":
        return {"covariance": np.cov(points.T, ddof=0)}
    if slip == "diagonal-read":
        variances = points.var(axis=0, ddof=1)
        return {"variance": variances.max(), "share": variances.max() / variances.sum()}
    if slip == "variance-as-error":
        return {"error": np.linalg.eigvalsh(covariance)[:-1].sum()}
    if slip == "mean-lost":
        return {"rebuilt": right["rebuilt"] - mean}
    if slip == "not-normalised":
        # Read off the first row, the eigenvector starts with the size of the covariance.
        start = abs(covariance[0, 1]) if len(mean) == 2 else 1
        u = u * start / u[abs(u) > 1e-9][0]
    score = u @ (points[g.projected - 1] - (0 if slip == "not-centred" else mean))
    return {"component": u, "score": score, "rebuilt": mean + score * u}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    if "component" not in step:
        return {}
    miss = np.array(g.points[g.projected - 1], float) - step["rebuilt"]
    return {"the error is at right angles to the component": abs(miss @ step["component"]) < 1e-9}
