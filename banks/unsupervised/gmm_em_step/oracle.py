import warnings
from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.cluster.vq import kmeans2
from scipy.stats import norm
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    found, shares = _one_step(g)
    if len(g.means) > 2:
        bump = norm(float(g.means[0]), float(g.variances[0]) ** 0.5)
        found["densities_1"] = float(g.weights[0]) * bump.pdf(np.array(g.data, float))
        found["shares_2"] = shares[:, 1]
    return found


def _one_step(g: Given) -> tuple[dict[str, Any], Any]:
    """The steps, and every component's responsibilities."""
    x, means = np.array(g.data, float)[:, None], np.array(g.means, float)[:, None]
    variances, weights = np.array(g.variances, float), np.array(g.weights, float)
    mixture = GaussianMixture(
        len(means),
        covariance_type="spherical",
        reg_covar=0,
        max_iter=1,
        weights_init=weights,
        means_init=means,
        precisions_init=1 / variances,
    )
    before = GaussianMixture(len(means), covariance_type="spherical")
    before.weights_, before.means_, before.precisions_cholesky_ = weights, means, variances**-0.5
    with config_context(skip_parameter_validation=True), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        mixture.fit(x)
        responsibilities = before.predict_proba(x)
    return {
        "first_responsibilities": responsibilities[:, 0],
        "first_weight": mixture.weights_[0],
        "new_means": mixture.means_[:, 0],
        "kmeans_means": kmeans2(x, means, iter=1, minit="matrix")[0][:, 0],
    }, responsibilities


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "weights-ignored":
        return _one_step(replace(g, weights=[Fraction(1, len(g.means))] * len(g.means)))[0]
    if slip == "variance-as-deviation":
        return _one_step(replace(g, variances=[each**2 for each in g.variances]))[0]
    shares = _one_step(g)[1]
    if slip == "hard-assignment":
        return {"first_responsibilities": 1.0 * (shares.argmax(axis=1) == 0)}
    return {"new_means": np.mean(shares.T * np.array(g.data, float), axis=1)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    means = step["new_means"]
    keeps_order = np.array_equal(np.argsort(means), np.argsort(np.array(g.means, float)))
    return {
        "the new means lie within the data": min(g.data) < min(means) <= max(means) < max(g.data),
        "with equal variances they keep their order": keeps_order or len(set(g.variances)) > 1,
    }
