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
    trial = float(g.trial_multiple) * alphas
    along = x @ w / np.linalg.norm(w)
    found: dict[str, Any] = {}
    if len(y) > 3:
        found["fact.support"] = np.flatnonzero(alphas > 1e-7) + 1
    elif alphas.min() < 1e-7:
        found["one_inactive"] = True
    return found | {
        "signed_gram": np.inner(x * y[:, None], x * y[:, None]),
        "alphas": alphas,
        "free_alphas": np.delete(alphas, g.lone) if len(y) <= 3 else alphas[alphas > 1e-7],
        "weights": w,
        "bias": fit.intercept_[0],
        "margin_width": along[y > 0].min() - along[y < 0].max(),
        "dual_objective": _lagrangian(x, y, trial),
        # At the optimum, the primal objective can be had from the multipliers.
        "primal_objective": alphas.sum() / 2,
    }


def _lagrangian(x: Any, y: Any, alphas: Any) -> float:
    """The dual objective is the Lagrangian's least value, in which the bias cancels."""
    w = (alphas * y) @ x
    return float(w @ w / 2 - alphas @ (y * (x @ w) - 1))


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
    anchor = g.lone if len(x) <= 3 else np.flatnonzero(right["alphas"] > 1e-7)[0]
    return {
        "weights": w,
        "bias": g.labels[anchor] - w @ x[anchor],
        "margin_width": 2 / np.linalg.norm(w),
        "primal_objective": w @ w / 2,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "no multiplier is negative": min(step["alphas"]) >= 0,
        "the multipliers balance": abs(np.dot(step["alphas"], g.labels)) < 1e-9,
        "the duality gap is 0 at the optimum, and above 0 elsewhere": (
            np.sign(step["primal_objective"] - step["dual_objective"]) == (g.trial_multiple != 1)
        ),
    }
