from typing import Any

import numpy as np
from scipy.stats import poisson
from statsmodels.genmod.families import Poisson
from statsmodels.genmod.generalized_linear_model import GLM

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _predicted(g, np.array([g.intercept, *g.coefficients], float))


def slipped(g: Given, slip: str) -> dict[str, Any]:
    parameters = np.array([g.intercept, *g.coefficients], float)
    if slip == "base-ten":
        return _predicted(g, parameters * np.log(10))
    if slip == "additive":
        fit = _predicted(g, np.array([0, *np.log1p(parameters[1:])]))
        return {name: fit[name] for name in ("rate_ratios", "increase_percent")}
    if slip == "not-compounded":
        return {"increase_percent": float(g.increase) * expected(g)["change_percent"][0]}
    if slip == "exposure-in-exponent":
        return {"mean_with_exposure": _predicted(g, parameters * float(g.exposure))["mean"]}
    return {"chance_of_any": poisson.pmf(0, expected(g)["mean"])}


def _predicted(g: Given, parameters: Any) -> dict[str, Any]:
    case = np.array([1, *g.features], float)
    units = np.eye(len(case))[1:]
    rows = np.vstack([case, case, case + float(g.increase) * units[0], case + units])
    exposures = np.ones(len(rows))
    exposures[1] = float(g.exposure)
    model = GLM(np.ones(len(rows)), rows, Poisson(), exposure=exposures, hasconst=True)
    mean, exposed, raised, *stepped = model.predict(parameters)
    return {
        "mean": mean,
        "rate_ratios": np.array(stepped) / mean,
        "change_percent": 100 * (np.array(stepped) - mean) / mean,
        "increase_percent": 100 * (raised - mean) / mean,
        "mean_with_exposure": exposed,
        "chance_of_any": poisson.sf(0, mean),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the chance of any event is under the mean": step["chance_of_any"] < step["mean"]}
