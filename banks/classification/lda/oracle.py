from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.special import softmax
from scipy.stats import multivariate_normal

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    pooled = _pooled(g)
    return {"pooled": pooled, **_classifier(g, pooled, g.sizes)}


def _pooled(g: Given) -> np.ndarray:
    """The covariance, measured on rebuilt data."""
    return np.cov(np.vstack([_centred_sample(g, k) for k in (0, 1)]).T, ddof=2)


def _classifier(g: Given, covariance: np.ndarray, priors: tuple[int, ...]) -> dict[str, Any]:
    """Bayes' rule on two normal densities."""
    probes = np.array([(0, 0), (1, 0), (0, 1), g.new_point], float)
    density = multivariate_normal(np.zeros(2), covariance)
    joint = np.array(
        [
            density.logpdf(probes - np.array(mean, float)) + np.log(prior)
            for mean, prior in zip(g.means, priors, strict=True)
        ]
    )
    log_odds = joint[1] - joint[0]
    return {
        "weights": log_odds[1:3] - log_odds[0],
        "bias": log_odds[0],
        "posterior": softmax(joint[:, 3])[1],
        "predicted": "one" if log_odds[3] > 1e-9 else "zero",
    }


def _centred_sample(g: Given, k: int) -> np.ndarray:
    """Points with mean 0 and exactly this class's size and sample covariance."""
    angles = np.linspace(0, 2 * np.pi, g.sizes[k], endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    factor = np.linalg.cholesky(np.array(g.covariances[k], float))
    return np.asarray(circle / circle.std(axis=0, ddof=1) @ factor.T)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "plain-average":
        pooled = _pooled(replace(g, sizes=(g.sizes[0], g.sizes[0])))
        return {"pooled": pooled, **_classifier(g, pooled, g.sizes)}
    if slip == "not-inverted":
        return _classifier(g, np.linalg.inv(_pooled(g)), g.sizes)
    if slip == "covariance-ignored":
        return _classifier(g, np.eye(2), g.sizes)
    return _classifier(g, _pooled(g), (1, 1) if slip == "priors-ignored" else g.sizes[::-1])


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the score rises towards class 1": np.dot(step["weights"], step["gap"]) > 0}
