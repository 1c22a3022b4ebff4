from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.special import softmax
from scipy.stats import multivariate_normal

from .family import NAMES, Given


def expected(g: Given) -> dict[str, Any]:
    pooled = _pooled(g)
    found = {"pooled": pooled, **_classifier(g, pooled, g.sizes)}
    if (len(g.sizes), len(pooled)) != (2, 2):
        found["scatter"] = pooled * (sum(g.sizes) - len(g.sizes))
    if len(pooled) > 2:
        adjugate = np.linalg.inv(pooled) * np.linalg.det(pooled)
        found["cofactors"] = adjugate[np.triu_indices(len(pooled))]
    return found


def _pooled(g: Given) -> np.ndarray:
    """The covariance, measured on rebuilt data: pairs of points with each class's scatter."""
    points = []
    for size, rows in zip(g.sizes, g.covariances, strict=True):
        variances, axes = np.linalg.eigh(np.array(rows, float))
        arms = axes * np.sqrt(abs(variances) * (size - 1) / 2)
        points += [*arms.T, *-arms.T]
    freedom = sum(g.sizes) - len(g.sizes)
    return np.atleast_2d(np.cov(np.transpose(points), ddof=len(points) - freedom))


def _classifier(g: Given, covariance: np.ndarray, priors: Any) -> dict[str, Any]:
    """Bayes' rule on normal densities, at the origin, on each axis and at the new point."""
    origin = np.zeros(len(g.new_point))
    probes = np.array([origin, *np.eye(len(origin)), g.new_point], float)
    density = multivariate_normal(origin, covariance)
    joint = np.array(
        [
            density.logpdf(probes - np.array(mean, float)) + np.log(prior)
            for mean, prior in zip(g.means, priors, strict=True)
        ]
    )
    log_odds = joint - joint[0]
    later = log_odds[1:] if len(joint) > 2 else log_odds[1]
    return {
        "weights": later[..., 1:-1] - later[..., :1],
        "bias": later[..., 0],
        "score": later[..., -1],
        "posterior": softmax(joint[:, -1])[1],
        "predicted": NAMES[log_odds[:, -1].round(9).argmax()],
    } | ({"top_score": log_odds[:, -1].max()} if len(joint) > 2 else {})


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "plain-average":
        pooled = _pooled(replace(g, sizes=[2] * len(g.sizes)))
        return {"pooled": pooled, **_classifier(g, pooled, g.sizes)}
    if slip == "not-inverted":
        return _classifier(g, np.linalg.inv(_pooled(g)), g.sizes)
    if slip == "covariance-ignored":
        return _classifier(g, np.eye(len(g.new_point)), g.sizes)
    power = 0.0 if slip == "priors-ignored" else -1.0
    return _classifier(g, _pooled(g), np.power(g.sizes, power))


def shortcuts(g: Given) -> dict[str, dict[str, Any]]:
    covariances = np.array(g.covariances, float)
    larger, mean = covariances[np.argmax(g.sizes)], covariances.mean(axis=0)
    return {
        "round the larger class's matrix": {"pooled": larger.round()},
        "round the plain average": {"pooled": mean.round()},
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    rises = np.multiply(step["weights"], step["gap"]).sum(axis=-1)
    return {"no score falls towards its own class": bool(np.all(rises >= 0))}
