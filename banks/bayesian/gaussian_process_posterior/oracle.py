from fractions import Fraction
from typing import Any

import numpy as np
import sklearn
from msgspec.structs import replace
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    # Working in units of the signal's spread spares a product of kernels, which is slow to clone.
    signal = float(g.signal_variance)
    process = GaussianProcessRegressor(
        RBF(float(g.length_scale), "fixed"), alpha=float(g.noise_variance) / signal, optimizer=None
    )
    with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
        process.fit(np.array(g.inputs, float)[:, None], np.array(g.targets, float))
        means, spreads = process.predict(np.array(g.queries, float)[:, None], return_std=True)
    covariance = signal * process.L_ @ process.L_.T
    answers = {"covariance": covariance, "means": means, "variances": signal * spreads**2}
    answers["fact.is_little_learnt"] = bool(spreads.min() ** 2 > 0.99)
    if len(covariance) > 1:
        answers["input_kernel"] = covariance[np.triu_indices(len(covariance), 1)].squeeze()
        answers["determinant"] = np.linalg.det(covariance)
    if len(covariance) > 2:
        answers["adjugate"] = answers["determinant"] * np.linalg.inv(covariance)
    return answers


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "noise-ignored":
        return expected(replace(g, noise_variance=Fraction(0)))
    if slip == "half-dropped":
        return expected(replace(g, length_scale=g.length_scale * Fraction(0.5**0.5)))
    variances = expected(g)["variances"]
    if slip == "explained-part":
        return {"variances": float(g.signal_variance) - variances}
    return {"variances": variances + float(g.noise_variance)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    if not len(g.inputs) == len(g.queries) == 2:
        return {"the data never add variance": max(step["variances"]) <= g.signal_variance}
    gaps = [min(abs(query - x) for x in g.inputs) for query in g.queries]
    near, far = (variance for _, variance in sorted(zip(gaps, step["variances"], strict=True)))
    return {
        "the variance rises towards the prior's with distance": 0 < near < far < g.signal_variance
    }
