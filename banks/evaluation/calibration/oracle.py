from itertools import product
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.metrics.pairwise import paired_manhattan_distances

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p, y = np.array(g.probabilities, float), np.array(g.labels, int)
    platt = LogisticRegression()
    platt.coef_, platt.intercept_ = np.array([[g.slope]], float), np.array([g.intercept], float)
    platt.classes_ = np.arange(2)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        rates, means = calibration_curve(y, p, n_bins=g.bins, strategy="uniform")
        return {
            "bin_gaps": paired_manhattan_distances(rates[:, None], means[:, None]),
            "ece": _best_mean_winnings(p, y, g.bins),
            "brier": brier_score_loss(y, p),
            "scaled": platt.predict_proba(np.array(g.scores, float)[:, None])[:, 1],
        }


def _best_mean_winnings(p: np.ndarray, y: np.ndarray, bins: int) -> float:
    """The ECE is the most won per case by betting for or against the forecasts in each bin."""
    places = np.digitize(p, np.arange(1, bins) / bins, right=True)
    bets = np.array(list(product((-1, 1), repeat=bins)))
    return float((bets[:, places] * (y - p)).mean(axis=1).max())


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "every case is in one bin": sum(step["bin_counts"]) == len(g.labels),
        "the squared ECE is at most the Brier score": step["ece"] ** 2 <= step["brier"],
    }
