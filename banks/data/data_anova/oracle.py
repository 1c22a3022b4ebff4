from io import StringIO
from typing import Any

import pandas as pd
from statsmodels.api import OLS

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), header=0, names=["id", "group", "y"])

    def fitted(rows: Any) -> Any:
        dummies = pd.get_dummies(rows.group, dtype=float).drop(columns=g.pair[1])
        return OLS(rows.y, dummies.assign(constant=1.0)).fit()

    fit = fitted(table)
    pair = fitted(table[table.group.isin(g.pair)]) if slip == "two-groups" else fit
    adjusted = min(pair.pvalues[g.pair[0]] * (1 if slip == "unadjusted" else 6), 1)
    return {
        "f": fit.fvalue,
        "p": fit.f_pvalue,
        "share": fit.ess / fit.ssr if slip == "over-within" else fit.rsquared,
        "t": pair.tvalues[g.pair[0]],
        "adjusted": adjusted,
        "verdict": "pair" if adjusted < 0.05 else "some" if fit.f_pvalue < 0.05 else "nothing",
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"one contrast explains no more than all": step["t"] ** 2 <= 3 * step["f"]}
