from typing import Any

import numpy as np
from scipy.linalg import helmert
from scipy.stats import laplace, norm
from sklearn import config_context
from sklearn.linear_model import lars_path, lasso_path, ridge_regression

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    z, penalty = np.array(g.ols_coefficients, float), float(g.penalty)
    rows = len(z) + 1
    design = helmert(rows).T
    # The constant is orthogonal to every column, so it is the residual.
    y = design @ z + 1
    with config_context(skip_parameter_validation=True, assume_finite=True):
        lasso = lasso_path(design, y, alphas=[penalty / rows], tol=1e-12)[1][:, 0]
        ridge = ridge_regression(design, y, penalty)
        first_knot = lars_path(design, y, max_iter=1)[0][0]
    # What each penalty takes from the log posterior as a coefficient goes from 0 to 1.
    lasso_cost, ridge_cost = np.array([penalty, penalty / 2]) / float(g.noise_sd) ** 2
    return {
        "lasso": lasso,
        "ridge": ridge,
        "all_zero_penalty": first_knot * rows,
        "laplace_scale": _scale_costing(laplace, lasso_cost),
        "gaussian_sd": _scale_costing(norm, ridge_cost),
    }


def _scale_costing(prior: Any, cost: float) -> float:
    """The log density's drop from 0 to 1 is a power of the scale, so two scales fix it."""
    at_zero, at_one = prior.logpdf([[0], [1]], scale=[1, np.e])
    first, second = np.log(at_zero - at_one)
    return float(np.exp((np.log(cost) - first) / (second - first)))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"ridge gives no zeros": all(step["ridge"]), "the lasso gives some": 0 in step["lasso"]}
