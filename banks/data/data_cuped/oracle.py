from io import StringIO
from typing import Any

import pandas as pd
from statsmodels.api import OLS, add_constant

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv))
    arms = add_constant(table.arm.eq("treatment").astype(float))
    x, y = (
        (table.during, table.before) if slip == "wrong-variance" else (table.before, table.during)
    )
    theta = OLS(y, add_constant(x)).fit().params.iloc[1]
    theta *= len(x) / (len(x) - 1) if slip == "mixed-divisors" else 1
    before = table.before
    centre = before.groupby(table.arm).transform("mean") if slip == "own-means" else before.mean()
    # With one dummy, the HC2 standard error is Welch's.
    outcomes = table.during, table.during - theta * (before - centre)
    plain, adjusted = (OLS(each, arms).fit(cov_type="HC2") for each in outcomes)
    z = adjusted.tvalues.arm
    return {
        "plain": plain.params.arm,
        "plain_error": plain.bse.arm,
        "theta": theta,
        "adjusted": adjusted.params.arm,
        "adjusted_error": adjusted.bse.arm,
        "verdict": "higher" if z > 1.96 else "lower" if z < -1.96 else "unclear",
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"adjusting cuts the standard error": step["adjusted_error"] < step["plain_error"]}
