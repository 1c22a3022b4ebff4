from typing import Any

import numpy as np
from scipy.linalg import helmert
from scipy.stats import laplace, norm
from sklearn import config_context
from sklearn.linear_model import enet_path, lars_path, lasso_path, ridge_regression

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    (design, y), penalty = _data(g), float(g.penalty)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        lasso = (
            lasso_path(design, y, alphas=[penalty / len(y)], tol=1e-12)[1][:, 0]
            if penalty
            else np.linalg.lstsq(design, y)[0]
        )
        ridge = ridge_regression(design, y, penalty)
        start = lars_path(design, y, max_iter=1)[0][0] / float(g.lasso_share)
    fits = {"lasso": lasso, "ridge": ridge, "all_zero_penalty": start * len(y)}
    z = np.array(g.ols_coefficients, float)
    fits["fact.dropped"] = np.count_nonzero(z) - np.count_nonzero(lasso.round(9))
    fits["fact.largest_size"] = np.linalg.norm(z, np.inf)
    return fits | (_priors(penalty, float(g.noise_sd) ** 2) if penalty else {})


def slipped(g: Given, slip: str) -> dict[str, Any]:
    (design, y), penalty = _data(g), float(g.penalty)
    if slip == "hard-threshold":
        # Least squares again, on the columns that the lasso keeps.
        return {"lasso": np.linalg.lstsq(design * (abs(expected(g)["lasso"]) > 1e-9), y)[0]}
    if slip == "past-zero":
        # The lasso's gradient is set to 0 as if no coefficient could change its sign.
        pull = penalty * np.sign((design.T @ y).round(9))
        return {"lasso": np.linalg.solve(design.T @ design, design.T @ y - pull)}
    if slip == "half-ignored":
        return {"ridge": ridge_regression(design, y, 2 * penalty)}
    if slip == "signed-maximum":
        return {"all_zero_penalty": np.linalg.lstsq(design, y)[0].max() / float(g.lasso_share)}
    return _priors(penalty, float(g.noise_sd))


def _data(g: Given) -> tuple[Any, Any]:
    design = helmert(len(g.ols_coefficients) + 1).T
    # The constant is orthogonal to every column, so it is the residual.
    return design, design @ np.array(g.ols_coefficients, float) + 1


def _priors(penalty: float, noise_variance: float) -> dict[str, Any]:
    # What each penalty takes from the log posterior as a coefficient goes from 0 to 1.
    lasso_cost, ridge_cost = np.array([penalty, penalty / 2]) / noise_variance
    return {
        "laplace_scale": _scale_costing(laplace, lasso_cost),
        "gaussian_sd": _scale_costing(norm, ridge_cost),
    }


def _scale_costing(prior: Any, cost: float) -> float:
    """The log density's drop from 0 to 1 is a power of the scale, so two scales fix it."""
    at_zero, at_one = prior.logpdf([[0], [1]], scale=[1, np.e])
    first, second = np.log(at_zero - at_one)
    return float(np.exp((np.log(cost) - first) / (second - first)))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    zeros = [each == 0 for each in g.ols_coefficients]
    design, y = _data(g)
    around = np.array([1.001, 0.999]) * step["all_zero_penalty"] / len(y)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        fits = enet_path(design, y, l1_ratio=float(g.lasso_share), alphas=around, tol=1e-12)[1]
    return {
        "ridge makes no new zeros": np.array_equal(np.equal(step["ridge"], 0), zeros),
        "the elastic net loses its last coefficient at that penalty": (
            fits.any(axis=0).tolist() == [False, True]
        ),
    }
