from itertools import pairwise
from typing import Any

import numpy as np
from statsmodels.duration.survfunc import SurvfuncRight

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    fit = SurvfuncRight(np.array(g.durations, float), np.array(g.event_observed, int))
    # statsmodels wants survival strictly below the level; here exactly one half counts.
    median = fit.quantile(0.5 - 1e-9)
    return _read(g, fit) | {
        "event_times": fit.surv_times,
        "events": fit.n_events,
        "median_reached": not np.isnan(median),
        "median": "not-reached" if np.isnan(median) else f"{median:g}",
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "no-root":
        right = expected(g)
        return {"standard_error": right["standard_error"] ** 2 / right["estimate"]}
    durations, seen = np.array(g.durations, float), np.array(g.event_observed)
    if slip == "censored-dropped":
        return _read(g, SurvfuncRight(durations[seen], seen[seen]))
    if slip == "censored-as-events":
        return _read(g, SurvfuncRight(durations, np.ones_like(seen)))
    # Each censored subject leaves a moment before any event at the same time.
    return _read(g, SurvfuncRight(durations - 1e-6 * ~seen, seen))


def _read(g: Given, fit: Any) -> dict[str, Any]:
    """The curve at the times of the true events, which are the ones that the paper asks for."""
    rows = np.isin(fit.surv_times, np.array(g.durations, float)[g.event_observed])
    when = fit.surv_times[rows][0] if g.standard_error_time is None else g.standard_error_time
    row = np.searchsorted(fit.surv_times, float(when), side="right")
    # The curve starts at 1, with no error.
    estimate, error = np.r_[1, fit.surv_prob][row], np.r_[0, fit.surv_prob_se][row]
    found = {"at_risk": fit.n_risk[rows], "survival": fit.surv_prob[rows], "estimate": estimate}
    return found | ({"standard_error": error} if estimate else {})


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "survival never rises": all(a >= b >= 0 for a, b in pairwise([1, *step["survival"]])),
        "every event is counted": sum(step["events"]) == sum(g.event_observed),
    }
