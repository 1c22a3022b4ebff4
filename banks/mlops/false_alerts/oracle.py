from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.stats import binom
from statsmodels.stats.multitest import multipletests

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    any_alert = binom.sf(0, g.tests, float(g.alpha))
    threshold = multipletests(np.ones(g.tests), float(g.target), "bonferroni", is_sorted=True)[3]
    return {
        "expected_false_alerts": _mean_count(g.tests, float(g.alpha)),
        "probability_at_least_one": any_alert,
        "noisy_runs": _mean_count(g.runs, any_alert),
        "bonferroni_threshold": threshold,
        "corrected_probability": binom.sf(0, g.tests, threshold),
    }


def _mean_count(trials: int, chance: float) -> float:
    counts = np.arange(trials + 1)
    return float(counts @ binom.pmf(counts, trials, chance))


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "all-runs":
        pooled = expected(replace(g, tests=g.tests * g.runs))
        return {"bonferroni_threshold": pooled["bonferroni_threshold"]}
    chance = {
        "chances-added": np.full(g.tests, float(g.alpha)).sum(),
        "no-complement": binom.pmf(0, g.tests, float(g.alpha)),
        "exactly-one": binom.pmf(1, g.tests, float(g.alpha)),
    }[slip]
    return {"probability_at_least_one": chance, "noisy_runs": g.runs * chance}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    chance = step["probability_at_least_one"]
    return {
        "adding the chances never understates it": chance <= step["expected_false_alerts"],
        "Bonferroni's level meets the target": step["corrected_probability"] <= g.target,
    }
