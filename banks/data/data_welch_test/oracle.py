from io import StringIO
from typing import Any

import pandas as pd
from statsmodels.stats.weightstats import CompareMeans

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), header=0, names=["id", "group", "y"]).dropna()
    samples = [table.y[table.group == each] for each in (g.treated, g.control)]
    if slip == "divided-by-n":
        samples = [x.mean() + (x - x.mean()) * x.std(ddof=0) / x.std() for x in samples]
    new, old = samples[::-1] if slip == "wrong-way-round" else samples
    means, kind = CompareMeans.from_data(new, old), "pooled" if slip == "pooled" else "unequal"
    difference = new.mean() - old.mean()
    side = "two-sided" if slip != "one-sided" else "larger" if difference > 0 else "smaller"
    t, p, freedom = means.ttest_ind(side, kind)
    low, high = means.tconfint_diff(usevar=kind)
    if slip == "normal-quantile":
        low, high = (difference + z * means.std_meandiff_separatevar for z in (-1.96, 1.96))
    verdict = "unclear" if p > 0.05 else "higher" if t > 0 else "lower"
    found = {"difference": difference, "t": t, "freedom": freedom, "p": p}
    return found | {"low": low, "high": high, "verdict": verdict}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the interval agrees with the test": (step["low"] < 0 < step["high"]) == (step["p"] > 0.05)
    }
