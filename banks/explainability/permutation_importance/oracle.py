from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.stats import sem, tstd
from sklearn import config_context
from sklearn.dummy import DummyRegressor
from sklearn.inspection import permutation_importance
from statsmodels.stats.weightstats import DescrStatsW

from .family import Given


def _shuffled(g: Given) -> np.ndarray:
    """The importance of each feature in each shuffle."""
    scores = np.array(g.permuted_scores, float)
    features, shuffles = scores.shape
    # scikit-learn scores the baseline, then each feature's shuffles, and negates errors.
    replay = iter(np.append(float(g.baseline_score), scores) * (1 if g.higher_is_better else -1))
    with config_context(skip_parameter_validation=True, assume_finite=True):
        found = permutation_importance(
            DummyRegressor(),
            np.zeros((2, features)),
            np.zeros(2),
            scoring=lambda *_: next(replay),
            n_repeats=shuffles,
            random_state=0,
        )
    return np.asarray(found.importances)


def expected(g: Given) -> dict[str, Any]:
    drops = _shuffled(g)
    means = drops.mean(axis=1)
    weakest = DescrStatsW(drops[means.argmin()])
    t_statistic, _, _ = weakest.ttest_mean(0)
    return {
        "importances": means,
        "strongest": str(means.argmax() + 1),
        "weakest": str(means.argmin() + 1),
        "standard_error": weakest.std_mean,
        "noise_limit": 2 * weakest.std_mean,
        "stands_out": t_statistic > 2,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "score-not-drop":
        return {"importances": np.array(g.permuted_scores, float).mean(axis=1)}
    if slip == "sign-reversed":
        return {
            "importances": _shuffled(replace(g, higher_is_better=not g.higher_is_better)).mean(1)
        }
    drops = min(_shuffled(g), key=np.mean)
    error = sem(drops, ddof=0) if slip == "divided-by-k" else tstd(drops)
    return {"standard_error": error, "stands_out": drops.mean() / error > 2 + 1e-9}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the strongest feature is not the weakest": step["strongest"] != step["weakest"]}
