from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.stats import binom
from statsmodels.duration.survfunc import SurvfuncRight

from .family import Given

# Far more periods than any drawn customer could stay.
PERIODS = np.arange(1, 1001)


def expected(g: Given) -> dict[str, Any]:
    # Average, over the length of the stay, the discounted margins that such a stay brings.
    chances = np.diff(_gone_by(g, PERIODS[:-1]), prepend=0, append=1)
    earned = np.cumsum(float(g.margin) / float(1 + g.discount_rate) ** PERIODS)
    values = {
        "lifetime_value": chances @ earned,
        "horizon_value": chances @ np.minimum(earned, earned[g.horizon - 1]),
    }
    if not g.active_counts:
        return values
    # The period in which each of the cohort leaves. Those who remain at the end are censored.
    counts = np.array(g.active_counts)
    leaving = np.less.outer(np.arange(counts[0]), counts).sum(axis=1)
    cohort = SurvfuncRight(leaving, leaving < len(counts))
    return values | {
        "period_retention": 1 - cohort.n_events / cohort.n_risk,
        "final_share_of_start": cohort.surv_prob[-1],
    }


def _gone_by(g: Given, periods: Any) -> Any:
    return binom.sf(0, periods, float(1 - g.retention))


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "churn-first":
        return expected(replace(g, margin=g.margin * g.retention))
    if slip == "paid-at-once":
        return expected(replace(g, margin=g.margin * (1 + g.discount_rate)))
    if slip == "no-discount":
        return expected(replace(g, discount_rate=0))
    right = expected(g)
    if slip == "tail-undiscounted":
        return {"horizon_value": _gone_by(g, g.horizon) * right["lifetime_value"]}
    return {"period_retention": np.cumprod(right["period_retention"])}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"a horizon adds no value": 0 < step["horizon_value"] <= step["lifetime_value"]}
