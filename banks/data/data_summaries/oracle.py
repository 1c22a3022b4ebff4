from io import StringIO
from typing import Any

import pandas as pd
from statsmodels.stats.weightstats import DescrStatsW

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    codes = [] if slip == "kept-code" else [-1]
    whole = pd.read_csv(StringIO(g.csv), header=0, names=["id", "group", "x"], na_values=codes)
    table = whole.dropna()
    ddof = 0 if slip == "divided-by-n" else 1
    low, middle, high = table.x.quantile([0.25, 0.5, 0.75])
    fence = (middle if slip == "fence-from-median" else high) + 1.5 * (high - low)
    typical = table.groupby("group").x.agg("mean" if slip == "by-mean" else "median")[g.groups]
    return {
        "missing": whole.x.isna().sum(),
        "mean": DescrStatsW(table.x).mean,
        "deviation": DescrStatsW(table.x[table.group == g.group], ddof=ddof).std,
        "quartiles": [low, high],
        "outliers": table.x.gt(fence).sum(),
        "medians": typical.tolist(),
        "typical": typical.max(),
    } | ({} if slip == "kept-code" else {"highest": ("first", "second", "third")[typical.argmax()]})


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the quartiles are in order": step["quartiles"][0] < step["quartiles"][1]}
