from functools import cache
from typing import Any

import numpy as np
from scipy.linalg import lstsq
from scipy.special import ndtr
from scipy.stats import sem, tstd
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GridSearchCV, ParameterGrid, PredefinedSplit
from statsmodels.stats.weightstats import DescrStatsW
from statsmodels.tools.eval_measures import mse

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    found = _validated(g, list(PredefinedSplit(g.folds).split()))
    if not g.grid_sizes:
        return found
    depths, rates = map(range, g.grid_sizes)
    settings = len(ParameterGrid({"depth": depths, "rate": rates}))
    # A whole search is slow, and each setting adds the same number of fits.
    one, two = (_fits_in_search(size, g.search_folds) for size in (1, 2))
    return found | {"search_fits": one + (settings - 1) * (two - one)}


def _validated(g: Given, splits: list[tuple[np.ndarray, np.ndarray]]) -> dict[str, Any]:
    x, y = np.array([g.inputs, g.targets], float)
    slopes, errors = [], []
    for training, held in splits:
        slopes.append(lstsq(x[training, None], y[training])[0][0])
        errors.append(mse(y[held], slopes[-1] * x[held]))
    summary = DescrStatsW(errors)
    _, one_error_above = summary.zconfint_mean(alpha=2 * ndtr(-1))
    return {
        "slopes": slopes,
        "fold_errors": errors,
        "mean_error": summary.mean,
        "standard_error": summary.std_mean,
        **_verdict(g, one_error_above),
    }


def _verdict(g: Given, limit: float) -> dict[str, bool]:
    return {} if g.rule_error is None else {"keeps_rule": bool(float(g.rule_error) <= limit + 1e-9)}


@cache
def _fits_in_search(settings: int, folds: int) -> int:
    fits = []

    class Counted(DummyRegressor):  # type: ignore[misc]
        def fit(self, inputs: Any, targets: Any) -> Any:
            fits.append(self)
            return super().fit(inputs, targets)

    search = GridSearchCV(Counted(), {"constant": range(settings)}, cv=folds)
    search.fit(np.zeros((2 * folds, 1)), np.arange(2 * folds))
    return len(fits)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    splits = list(PredefinedSplit(g.folds).split())
    if slip == "fitted-on-all":
        return _validated(g, [(np.append(training, held), held) for training, held in splits])
    if slip == "fitted-on-fold":
        return _validated(g, [(held, held) for _, held in splits])
    right = expected(g)
    if slip == "no-refit":
        return {"search_fits": right["search_fits"] - 1}
    errors = right["fold_errors"]
    if slip == "summed":
        return {"fold_errors": errors * np.bincount(g.folds)[1:]}
    error = sem(errors, ddof=0) if slip == "divided-by-k" else tstd(errors)
    return {"standard_error": error, **_verdict(g, right["mean_error"] + error)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    x, y = np.array([g.inputs, g.targets], float)
    training_error = lstsq(x[:, None], y)[1] / len(x)
    return {"the training error is optimistic": bool(training_error <= step["mean_error"] + 1e-9)}
