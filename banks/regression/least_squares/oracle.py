from typing import Any

import numpy as np
from statsmodels.regression.linear_model import OLS

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    design = np.vander(np.array(g.x, float), 2)
    fit = OLS(np.array(g.y, float), design).fit()
    return {
        "slope": fit.params[0],
        "intercept": fit.params[1],
        "residuals": fit.resid,
        "rss": fit.ssr,
        "prediction": np.polyval(fit.params, float(g.new_x)),
    } | ({"r_squared": fit.rsquared} if len(set(g.y)) > 1 else {})


def slipped(g: Given, slip: str) -> dict[str, Any]:
    x, y = np.array([g.x, g.y], float)
    fit = OLS(y, np.vander(x, 2)).fit()
    if slip == "mean-square":
        return {"rss": np.mean(fit.resid**2)}
    if slip == "unexplained-share":
        return {"r_squared": np.var(fit.resid) / np.var(y)}
    if slip == "intercept-sign":
        # The line then passes through the mean of y at minus the mean of x.
        return _line(g, fit.params[0], np.mean(y + fit.params[0] * x))
    slope = (OLS(y, x) if slip == "not-centred" else OLS(x, np.vander(y, 2))).fit().params[0]
    return _line(g, slope, np.mean(y - slope * x))


def _line(g: Given, slope: float, intercept: float) -> dict[str, Any]:
    x, y = np.array([g.x, g.y], float)
    line = np.poly1d([slope, intercept])
    return {
        "slope": slope,
        "intercept": intercept,
        "rss": np.sum((y - line(x)) ** 2),
        "prediction": line(float(g.new_x)),
    } | ({"r_squared": 1 - np.mean((y - line(x)) ** 2) / np.var(y)} if len(set(g.y)) > 1 else {})


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    overlap = np.dot(step["residuals"], np.array(g.x, float))
    return {"the residuals are orthogonal to x": abs(overlap) < 1e-8}
