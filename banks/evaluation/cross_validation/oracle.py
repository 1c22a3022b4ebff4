from functools import cache
from typing import Any

import numpy as np
from scipy.linalg import lstsq
from scipy.special import ndtr
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import GridSearchCV, ParameterGrid, PredefinedSplit
from statsmodels.stats.weightstats import DescrStatsW
from statsmodels.tools.eval_measures import mse

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    x, y = np.array([g.inputs, g.targets], float)
    slopes, errors = [], []
    for training, held in PredefinedSplit(g.folds).split():
        slopes.append(lstsq(x[training, None], y[training])[0][0])
        errors.append(mse(y[held], slopes[-1] * x[held]))
    summary = DescrStatsW(errors)
    depths, rates = map(range, g.grid_sizes)
    settings = len(ParameterGrid({"depth": depths, "rate": rates}))
    # A whole search is slow, and each setting adds the same number of fits.
    one, two = (_fits_in_search(size, g.search_folds) for size in (1, 2))
    _, one_error_above = summary.zconfint_mean(alpha=2 * ndtr(-1))
    return {
        "slopes": slopes,
        "fold_errors": errors,
        "mean_error": summary.mean,
        "standard_error": summary.std_mean,
        "keeps_rule": bool(float(g.rule_error) <= one_error_above + 1e-9),
        "search_fits": one + (settings - 1) * (two - one),
    }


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


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    x, y = np.array([g.inputs, g.targets], float)
    training_error = lstsq(x[:, None], y)[1] / len(x)
    return {"the training error is optimistic": bool(training_error <= step["mean_error"] + 1e-9)}
