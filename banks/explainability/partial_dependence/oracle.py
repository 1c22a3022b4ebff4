from fractions import Fraction
from statistics import mean
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn import config_context
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    grid = np.array(g.x1_grid, float)
    data = np.array([[0, x2] for x2 in g.x2_values], float)
    linear = LinearRegression()
    first_order = [g.intercept, g.x1_coefficient, g.x2_coefficient]
    linear.coef_ = np.array([*first_order, 0, g.interaction, g.x2_squared_coefficient], float)
    linear.intercept_ = 0.0
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model = Pipeline([("terms", PolynomialFeatures(2).fit(data)), ("linear", linear)])
        found = partial_dependence(model, data, [0], custom_values={0: grid}, kind="both")
    slope = np.polyfit(grid, found.average[0], 1)[0]
    slopes = np.polyfit(grid, found.individual[0].T, 1)[0]
    return {
        "rows": np.tile(np.arange(len(data)) + 1, len(grid)),
        "x1": np.repeat(grid, len(data)),
        "x2": np.tile(data[:, 1], len(grid)),
        "ice_values": found.individual[0].T.ravel(),
        "partial_dependence": found.average[0],
        "partial_dependence_slope": slope,
        "ice_slopes": slopes,
        "opposed_rows": np.sum(np.sign(slopes.round(9)) * np.sign(slope.round(9)) == -1),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "model-at-mean":
        at_mean = expected(replace(g, x2_values=[mean(g.x2_values)] * 2))
        return {"partial_dependence": at_mean["partial_dependence"]}
    if slip == "no-interaction":
        return {"ice_slopes": expected(replace(g, interaction=Fraction(0)))["ice_slopes"]}
    right = expected(g)
    ends = right["ice_values"].reshape(len(g.x1_grid), -1)[[0, -1]]
    rises = np.diff(ends, axis=0)[0]
    return {"partial_dependence_slope": rises.mean(), "ice_slopes": rises}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "some row slopes the same way as the mean": step["opposed_rows"] < len(g.x2_values),
        "every prediction is positive, as the stories need": min(step["ice_values"]) > 0,
    }
