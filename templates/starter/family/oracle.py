"""The same answers by another route. Only `mlgen check` imports this file."""

from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy import stats

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    # A sample with just this mean and deviation, for SciPy to work on.
    shape = stats.zscore(np.arange(g.size), ddof=1)
    sample = float(g.sample_mean) + float(g.deviation) * shape
    z = stats.ttest_1samp(sample, float(g.claimed_mean)).statistic
    return {"standard_error": stats.sem(sample), "z": z, "rejected": abs(z) > g.critical}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    """The answers of a student who goes wrong as the slip's sentence in en.md says."""
    if slip == "no-square-root":
        # A sample of n squared values has n as its square root.
        return expected(replace(g, size=g.size**2))
    return {}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"a mean varies no more than one value": step["standard_error"] <= g.deviation}
