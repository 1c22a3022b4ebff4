from itertools import pairwise
from typing import Any

import numpy as np
from statsmodels.duration.survfunc import SurvfuncRight

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    fit = SurvfuncRight(np.array(g.durations, float), np.array(g.event_observed, int))
    # statsmodels wants survival strictly below the level; here exactly one half counts.
    median = fit.quantile(0.5 - 1e-9)
    row = np.searchsorted(fit.surv_times, float(g.standard_error_time or 0), side="right") - 1
    return {
        "event_times": fit.surv_times,
        "at_risk": fit.n_risk,
        "events": fit.n_events,
        "survival": fit.surv_prob,
        "median": "not-reached" if np.isnan(median) else f"{median:g}",
        "standard_error": fit.surv_prob_se[row],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "survival never rises": all(a >= b >= 0 for a, b in pairwise([1, *step["survival"]])),
        "every event is counted": sum(step["events"]) == sum(g.event_observed),
    }
