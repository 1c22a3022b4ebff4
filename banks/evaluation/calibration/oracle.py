from itertools import product
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn import config_context
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss
from sklearn.metrics.pairwise import paired_manhattan_distances

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p, y = np.array(g.probabilities, float), np.array(g.labels, int)
    places = np.digitize(p, np.arange(1, g.bins) / g.bins, right=True)
    platt = LogisticRegression()
    platt.coef_, platt.intercept_ = np.array([[g.slope]], float), np.array([g.intercept], float)
    platt.classes_ = np.arange(2)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        rates, means = calibration_curve(y, p, n_bins=g.bins, strategy="uniform")
        found = {
            "bin_numbers": np.unique(places) + 1,
            "bin_mean_probabilities": means,
            "bin_observed_rates": rates,
            "forecasts": p,
            "outcomes": y,
            "bin_gaps": paired_manhattan_distances(rates[:, None], means[:, None]),
            "ece": _best_mean_winnings(y - p, places, g.bins),
            "brier": brier_score_loss(y, p),
        }
        if g.scores:
            found["scaled"] = platt.predict_proba(np.array(g.scores, float)[:, None])[:, 1]
    return found


def _best_mean_winnings(misses: np.ndarray, places: np.ndarray, bins: int) -> float:
    """The ECE is the most won per case by betting for or against the forecasts in each bin."""
    bets = np.array(list(product((-1, 1), repeat=bins)))
    return float((bets[:, places] * misses).mean(axis=1).max())


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "platt-sign":
        return {"scaled": expected(replace(g, slope=-g.slope, intercept=-g.intercept))["scaled"]}
    right = expected(g)
    if slip == "signed-gaps":
        return {"bin_gaps": right["bin_observed_rates"] - right["bin_mean_probabilities"]}
    if slip == "bins-unweighted":
        return {"ece": right["bin_gaps"].mean()}
    return {"brier": right["brier"] * len(g.labels)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "every case is in one bin": sum(step["bin_counts"]) == len(g.labels),
        "the squared ECE is at most the Brier score": step["ece"] ** 2 <= step["brier"],
    }
