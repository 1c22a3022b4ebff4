"""The MASE's last division has no independent route: it is the definition, and none of the
libraries has it. Both of its terms come from statsmodels."""

from typing import Any

import numpy as np
from msgspec.structs import replace
from statsmodels.tools.eval_measures import bias, meanabs
from statsmodels.tsa.holtwinters import SimpleExpSmoothing

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    y = np.array(g.series, float)
    fit = _smoothed(y, float(g.smoothing), float(g.initial_level))
    # Smoothing that keeps nothing of the past is the naive forecast.
    naive = _smoothed(y, 1, y[0])
    forecasts = fit.forecast(len(g.actuals))
    mae, scale = meanabs(np.array(g.actuals, float), forecasts), meanabs(naive.resid, 0)
    return {
        "levels": fit.level[:-1],
        "forecasts": forecasts,
        "errors": np.array(g.actuals, float) - forecasts,
        "mae": mae,
        "naive_mae": scale,
    } | _scaled(mae, scale)


def _scaled(mae: float, scale: float) -> dict[str, float]:
    return {"mase": mae / scale} if scale else {}


def _smoothed(y: np.ndarray, smoothing: float, start: float) -> Any:
    # The initial level of statsmodels comes before its first value, so it starts at the second.
    model = SimpleExpSmoothing(y[1:], initialization_method="known", initial_level=start)
    # A perfect fit takes the log of 0, for criteria that are not used here.
    with np.errstate(divide="ignore", invalid="ignore"):
        return model.fit(smoothing_level=smoothing, optimized=False)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "weights-swapped":
        return expected(replace(g, smoothing=1 - g.smoothing))
    right, y = expected(g), np.array(g.series + g.actuals, float)
    training, actuals = np.split(y, [len(g.series)])
    if slip == "divided-by-length":
        # The first value joins the mean with an error of 0.
        scale = meanabs(np.diff(training, prepend=training[0]), 0)
        return {"naive_mae": scale, "mase": right["mae"] / scale}
    if slip == "signs-kept":
        forecasts, average = right["forecasts"], bias
    else:
        one_step = _smoothed(y, float(g.smoothing), float(g.initial_level)).fittedvalues
        forecasts, average = one_step[-len(actuals) :], meanabs
    mae = average(actuals, forecasts)
    return {"forecasts": forecasts, "mae": mae} | _scaled(mae, right["naive_mae"])


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    seen = [g.initial_level, *g.series]
    return {
        "the forecast lies among the values seen": min(seen) <= step["final_level"] <= max(seen)
    }
