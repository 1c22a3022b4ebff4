"""The same answers from SciPy. Only `mlgen check` imports this file."""

from typing import Any

import numpy as np
from scipy import stats

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    before, after = np.array(g.before, dtype=float), np.array(g.after, dtype=float)
    test = stats.ttest_rel(after, before)
    interval = test.confidence_interval(0.95)
    return {
        "mean": stats.tmean(after - before),
        "deviation": stats.tstd(after - before),
        "t": test.statistic,
        "rejected": test.pvalue < 0.05,
        "lower": interval.low,
        "upper": interval.high,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    covers_zero = step["lower"] <= 0 <= step["upper"]
    return {"the test rejects just when the interval misses zero": step["rejected"] != covers_zero}
