from typing import Any

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p, y = np.array(g.probabilities, float), np.array(g.labels, int)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        rates, means = calibration_curve(y, p, n_bins=g.bins, strategy="uniform")
        brier = brier_score_loss(y, p)
    # A bin's weight times its gap is its summed residual over n, so this needs no weights.
    residuals, _ = np.histogram(p - 1e-12, g.bins, (-1e-11, 1), weights=y - p)
    return {
        "bin_gaps": abs(rates - means),
        "ece": abs(residuals).sum() / len(p),
        "brier": brier,
        "scaled": expit(
            np.polyval([float(g.slope), float(g.intercept)], np.array(g.scores, float))
        ),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "every case is in one bin": sum(step["bin_counts"]) == len(g.labels),
        "the squared ECE is at most the Brier score": step["ece"] ** 2 <= step["brier"],
    }
