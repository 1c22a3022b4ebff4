from io import StringIO
from typing import Any

import pandas as pd
from statsmodels.api import OLS

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), header=0, names=["id", "group", "x", "y"])
    coded = g.reference if slip == "other-reference" else g.treated
    table = table.assign(dummy=table.group.eq(coded).astype(float), one=1.0)
    first = ["dummy"] if slip == "no-intercept" else ["one", "dummy"]
    crude, fit = (OLS(table.y, table[names]).fit() for names in (first, [*first, "x"]))
    case = pd.Series({"one": 1, "dummy": int(coded == g.treated and slip != "no-dummy"), "x": g.at})
    same = "higher" if crude.params.dummy * fit.params.dummy > 0 else "lower"
    return {
        "crude": crude.params.dummy,
        "effect": fit.params.dummy,
        "error": fit.bse.dummy,
        "p": fit.pvalues.dummy,
        "prediction": (fit.params * case).sum(),
        "verdict": same if fit.pvalues.dummy < 0.05 else "unclear",
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the confounder widens the crude gap": step["crude"] < min(step["effect"], 0)}
