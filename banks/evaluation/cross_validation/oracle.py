from typing import Any

import numpy as np
from scipy.linalg import lstsq
from sklearn.model_selection import ParameterGrid, PredefinedSplit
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
    runs = ParameterGrid({"depth": depths, "rate": rates, "fold": range(g.search_folds)})
    return {
        "slopes": slopes,
        "fold_errors": errors,
        "mean_error": summary.mean,
        "standard_error": summary.std_mean,
        "keeps_rule": bool(float(g.rule_error) <= summary.mean + summary.std_mean + 1e-9),
        "search_fits": len([*runs, "refit"]),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    x, y = np.array([g.inputs, g.targets], float)
    training_error = lstsq(x[:, None], y)[1] / len(x)
    return {"the training error is optimistic": bool(training_error <= step["mean_error"] + 1e-9)}
