from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.dummy import DummyRegressor
from sklearn.inspection import permutation_importance
from statsmodels.stats.weightstats import DescrStatsW

from .family import Given


def expected(g: Given) -> dict[str, Any]:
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
    means = found.importances_mean
    weakest = DescrStatsW(found.importances[means.argmin()])
    t_statistic, _, _ = weakest.ttest_mean(0)
    return {
        "importances": means,
        "strongest": str(means.argmax() + 1),
        "standard_error": weakest.std_mean,
        "stands_out": t_statistic > 2,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the strongest feature is not the weakest": step["strongest"] != step["weakest"]}
