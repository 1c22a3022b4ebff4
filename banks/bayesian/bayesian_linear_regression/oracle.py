from fractions import Fraction
from typing import Any

import numpy as np
import sklearn
from msgspec.structs import replace
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct

from .family import Given

# Stands for no prior, whose infinite variance no kernel can hold.
_NEXT_TO_NONE = Fraction(1, 10**6)


def expected(g: Given) -> dict[str, Any]:
    x, y = np.array(g.inputs, float), np.array(g.targets, float)
    noise = 1 / float(g.noise_precision)
    # On inputs scaled by the prior's spread, a linear kernel is this model, and f(1) is the slope.
    scale = float(g.prior_precision) ** -0.5
    process = GaussianProcessRegressor(DotProduct(0, "fixed"), alpha=noise, optimizer=None)
    with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
        # The penalty holds whatever the data, so find it for targets whose slope is never 0.
        process.fit(scale * x[:, None], np.column_stack([y, x]))
        means, spreads = process.predict(scale * np.array([[1], [float(g.query)]]), return_std=True)
    (slope, shrunk), means, spreads = means[0], means[:, 0], spreads[:, 0]
    return {
        "ols_slope": np.linalg.lstsq(x[:, None], y, rcond=None)[0][0],
        "posterior_mean": slope,
        "posterior_variance": spreads[0] ** 2,
        "predictive_mean": means[1],
        "weight_variance_part": spreads[1] ** 2,
        "predictive_variance": spreads[1] ** 2 + noise,
        "fact.slope_dominates": bool(spreads[1] ** 2 > noise + 1e-9),
        # The penalty at which the ridge objective is stationary at that slope.
        "ridge_penalty": x @ (x - shrunk * x) / shrunk,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "precision-as-variance":
        return expected(replace(g, noise_precision=1 / g.noise_precision))
    if slip == "prior-dropped":
        flat = expected(replace(g, prior_precision=_NEXT_TO_NONE))
        del flat["ridge_penalty"], flat["fact.slope_dominates"]
        return flat
    right = expected(g)
    if slip == "noise-dropped":
        return {"predictive_variance": right["weight_variance_part"]}
    return {"ridge_penalty": 1 / right["ridge_penalty"]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the prior clearly shrinks the slope": (
            abs(step["posterior_mean"]) <= 0.985 * abs(step["ols_slope"])
        ),
        "the data reduce the variance": step["posterior_variance"] < 1 / g.prior_precision,
    }
