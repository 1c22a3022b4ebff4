from io import StringIO
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.api import OLS
from statsmodels.stats.diagnostic import het_breuschpagan

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def _fitted(table: Any, degree: int = 1) -> Any:
    return OLS(table.y.to_numpy(), np.vander(table.x, degree + 1, increasing=True)).fit()


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), header=0, names=["id", "x", "y"])
    influence = (fit := _fitted(table)).get_influence()
    cook = influence.cooks_distance[0]
    place = (abs(fit.resid) if slip == "largest-residual" else cook).argmax()
    rest, curve = _fitted(table.drop(place)), _fitted(table.drop(place), 2).pvalues[2]
    spread = het_breuschpagan(rest.resid, rest.model.exog, robust=slip != "not-studentised")[1]
    return {
        "slope": fit.params[1],
        "share": fit.rsquared_adj if slip == "adjusted" else fit.rsquared,
        "row": place if slip == "counted-from-zero" else table.id[place],
        "leverage": influence.hat_matrix_diag[place],
        "cook": cook[place],
        "refitted": rest.params[1],
        "curve": curve,
        "spread": spread,
        "remedy": "square" if curve < 0.05 else "robust" if spread < 0.05 else "keep",
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"a leverage lies between 0 and 1": 0 < step["leverage"] < 1}
