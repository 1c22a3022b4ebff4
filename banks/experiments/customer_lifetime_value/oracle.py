from typing import Any

import numpy as np
from scipy.stats import geom

from .family import Given

# Far more periods than any drawn customer could stay.
PERIODS = np.arange(1, 1001)


def expected(g: Given) -> dict[str, Any]:
    # Average, over the length of the stay, the discounted margins that such a stay brings.
    chances = geom.pmf(PERIODS, float(1 - g.retention))
    earned = np.cumsum(float(g.margin) / float(1 + g.discount_rate) ** PERIODS)
    counts = np.array(g.active_counts, float)
    kept = 1 + np.diff(counts) / counts[:-1]
    return {
        "lifetime_value": chances @ earned,
        "horizon_value": chances @ np.minimum(earned, earned[g.horizon - 1]),
        "period_retention": kept,
        "final_share_of_start": kept.prod(),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"a horizon lowers the value": 0 < step["horizon_value"] < step["lifetime_value"]}
