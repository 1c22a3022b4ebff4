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
        "r_squared": fit.rsquared,
        "prediction": np.polyval(fit.params, float(g.new_x)),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    overlap = np.dot(step["residuals"], np.array(g.x, float))
    return {"the residuals are orthogonal to x": abs(overlap) < 1e-8}
