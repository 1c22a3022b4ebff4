from typing import Any

import numpy as np
from scipy.special import softmax
from scipy.stats import multivariate_normal

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    """Bayes' rule on two normal densities, with the covariance measured on rebuilt data."""
    residuals = np.vstack([_centred_sample(g, k) for k in (0, 1)])
    pooled = np.cov(residuals.T, ddof=2)
    probes = np.array([(0, 0), (1, 0), (0, 1), g.new_point], float)
    density = multivariate_normal(np.zeros(2), pooled)
    joint = np.array(
        [
            density.logpdf(probes - np.array(mean, float)) + np.log(size)
            for mean, size in zip(g.means, g.sizes, strict=True)
        ]
    )
    log_odds = joint[1] - joint[0]
    return {
        "pooled": pooled,
        "weights": log_odds[1:3] - log_odds[0],
        "bias": log_odds[0],
        "posterior": softmax(joint[:, 3])[1],
        "predicted": ("zero", "one")[joint[:, 3].argmax()],
    }


def _centred_sample(g: Given, k: int) -> np.ndarray:
    """Points with mean 0 and exactly this class's size and sample covariance."""
    angles = np.linspace(0, 2 * np.pi, g.sizes[k], endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    factor = np.linalg.cholesky(np.array(g.covariances[k], float))
    return np.asarray(circle / circle.std(axis=0, ddof=1) @ factor.T)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the score rises towards class 1": np.dot(step["weights"], step["gap"]) > 0}
