from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.special import ndtr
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
    means = drops.mean(axis=1).round(12)
    found = {"importances": means, "strongest": str(means.argmax() + 1)}
    if drops.shape[1] == 1:
        return found
    weakest = DescrStatsW(drops[means.argmin()])
    lower = _lower_end(g, weakest)
    return found | {
        "weakest": str(means.argmin() + 1),
        "standard_error": weakest.std_mean,
        "noise_limit": weakest.mean - lower,
        "stands_out": lower > 1e-12,
    }


def _lower_end(g: Given, drops: DescrStatsW) -> float:
    if g.confidence:
        return float(drops.tconfint_mean(alpha=float(1 - g.confidence))[0])
    return float(drops.zconfint_mean(alpha=2 * ndtr(-2))[0])


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "score-not-drop":
        return {"importances": np.array(g.permuted_scores, float).mean(axis=1)}
    if slip == "sign-reversed":
        return {
            "importances": _shuffled(replace(g, higher_is_better=not g.higher_is_better)).mean(1)
        }
    drops = min(_shuffled(g), key=np.mean)
    error = sem(drops, ddof=0) if slip == "divided-by-k" else tstd(drops)
    rescaled = drops.mean() + (drops - drops.mean()) * error / sem(drops)
    return {"standard_error": error, "stands_out": _lower_end(g, DescrStatsW(rescaled)) > 1e-12}


def shortcuts(g: Given) -> dict[str, dict[str, bool]]:
    rows = np.array(g.permuted_scores, float) - float(g.baseline_score)
    rows *= -1 if g.higher_is_better else 1
    drops = min(rows, key=np.mean)
    error = drops.std(ddof=1) / np.sqrt(len(drops))
    return {
        "every shuffle makes it worse": {"stands_out": bool(drops.min() > 0)},
        "two standard errors are enough": {"stands_out": bool(drops.mean() > 2 * error)},
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    top = step["importances"][int(step["strongest"]) - 1]
    return {"no feature beats the strongest": top == max(step["importances"])}
