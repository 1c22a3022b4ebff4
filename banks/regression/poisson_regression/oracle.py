from typing import Any

import numpy as np
from scipy.stats import poisson
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    case = np.array([1, *g.features], float)
    units = np.eye(len(case))[1:]
    rows = np.vstack([case, case, case + float(g.increase) * units[0], case + units])
    exposures = np.ones(len(rows))
    exposures[1] = float(g.exposure)
    model = GLM(np.ones(len(rows)), rows, Poisson(), exposure=exposures, hasconst=True)
    mean, exposed, raised, *stepped = model.predict(np.array([g.intercept, *g.coefficients], float))
    return {
        "mean": mean,
        "rate_ratios": np.array(stepped) / mean,
        "increase_percent": 100 * (raised - mean) / mean,
        "mean_with_exposure": exposed,
        "chance_of_any": poisson.sf(0, mean),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the chance of any event is under the mean": step["chance_of_any"] < step["mean"]}
