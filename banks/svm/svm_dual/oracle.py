from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    x, y = np.array(g.points, float), np.array(g.labels)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        fit = SVC(kernel="linear", C=1e6, tol=1e-11).fit(x, y)
    alphas, w = np.zeros(len(y)), fit.coef_[0]
    alphas[fit.support_] = abs(fit.dual_coef_[0])
    along = x @ w / np.linalg.norm(w)
    return {
        "signed_gram": np.inner(x * y[:, None], x * y[:, None]),
        "alphas": alphas,
        "free_alphas": np.delete(alphas, g.lone),
        "weights": w,
        "bias": fit.intercept_[0],
        "margin_width": along[y > 0].min() - along[y < 0].max(),
        # At the optimum, each objective can be had from the other problem's solution.
        "dual_objective": w @ w / 2,
        "primal_objective": alphas.sum() / 2,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    x = np.array(g.points, float)
    if slip == "labels-left-out":
        return {"signed_gram": np.inner(x, x)}
    right = expected(g)
    if slip == "bias-sign":
        return {"bias": -right["bias"]}
    if slip == "no-half":
        return {"primal_objective": right["alphas"].sum()}
    w = right["alphas"] @ x
    return {
        "weights": w,
        "bias": g.labels[g.lone] - w @ x[g.lone],
        "margin_width": 2 / np.linalg.norm(w),
        "primal_objective": w @ w / 2,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "every point is a support vector": min(step["alphas"]) > 0,
        "the multipliers balance": abs(np.dot(step["alphas"], g.labels)) < 1e-9,
        "there is no duality gap": step["dual_objective"] == step["primal_objective"],
    }
