from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import laplacian_kernel, rbf_kernel

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    fit = _fit(g, float(g.penalty))
    if len(g.inputs) == 2:
        fit["determinant"] = np.prod(np.linalg.eigvalsh(fit["kernel_matrix"]) + float(g.penalty))
    return fit


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "distance-not-squared":
        return _fit(g, float(g.penalty), kernel=laplacian_kernel)
    if slip == "targets-as-weights":
        return {"prediction": expected(g)["query_kernel"] @ np.array(g.targets, float)}
    return _fit(g, 0, everywhere=float(g.penalty) if slip == "penalty-everywhere" else 0)


def _fit(
    g: Given, penalty: float, everywhere: float = 0, kernel: Any = rbf_kernel
) -> dict[str, Any]:
    inputs = np.array([*g.inputs, g.query], float)[:, None]
    with config_context(skip_parameter_validation=True, assume_finite=True):
        kernels = kernel(inputs, gamma=float(g.rbf_gamma))[:, :-1]
        model = KernelRidge(alpha=penalty, kernel="precomputed")
        model.fit(kernels[:-1] + everywhere, np.array(g.targets, float))
        fitted, *_, prediction = model.predict(kernels)
    return {
        "kernel_matrix": kernels[:-1],
        "dual_coefficients": model.dual_coef_,
        "query_kernel": kernels[-1],
        "prediction": prediction,
        "fitted": fitted,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    fitted = np.dot(step["kernel_matrix"], step["dual_coefficients"])
    return {
        "the penalty never enlarges the fit": fitted @ fitted
        <= sum(y * y for y in g.targets) + 1e-9
    }
