from io import StringIO
from typing import Any

import pandas as pd
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.duration.survfunc import SurvfuncRight, survdiff

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), header=0, names=["id", "group", "time", "status"])
    table = table[table.status == 1] if slip == "dropped-censored" else table
    table = table.assign(status=1) if slip == "censored-as-events" else table
    curves = [SurvfuncRight(x.time, x.status) for x in (table[table.group == y] for y in g.groups)]
    found = {"survival": [each.surv_prob[each.surv_times <= g.time][-1] for each in curves]}
    if slip:
        return found
    statistic, p = survdiff(table.time, table.status, table.group)
    second = table.group.eq(g.groups[1]).to_numpy(float)[:, None]
    direction = "higher" if PHReg(table.time, second, table.status).score([0])[0] < 0 else "lower"
    verdict = direction if p < 0.05 else "unclear"
    return found | {
        "median": curves[1].quantile(0.5),
        "statistic": statistic,
        "p": p,
        "verdict": verdict,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the median fits the curve": (step["survival"][1] < 0.5) == (step["median"] <= g.time)}
