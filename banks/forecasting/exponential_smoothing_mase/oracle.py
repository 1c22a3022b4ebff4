from typing import Any

import numpy as np
from statsmodels.tools.eval_measures import meanabs
from statsmodels.tsa.holtwinters import SimpleExpSmoothing

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    y = np.array(g.series, float)
    # The initial level of statsmodels comes before its first value, so it starts at the second.
    model = SimpleExpSmoothing(
        y[1:], initialization_method="known", initial_level=float(g.initial_level)
    )
    fit = model.fit(smoothing_level=float(g.smoothing), optimized=False)
    forecasts = fit.forecast(len(g.actuals))
    mae, scale = meanabs(np.array(g.actuals, float), forecasts), meanabs(y[1:], y[:-1])
    return {
        "levels": fit.level[:-1],
        "forecasts": forecasts,
        "mae": mae,
        "naive_mae": scale,
        "mase": mae / scale,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    seen = [g.initial_level, *g.series]
    return {
        "the forecast lies among the values seen": min(seen) <= step["final_level"] <= max(seen)
    }
