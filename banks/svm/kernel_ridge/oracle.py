from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    inputs = np.array([*g.inputs, g.query], float)[:, None]
    with config_context(skip_parameter_validation=True, assume_finite=True):
        kernels = rbf_kernel(inputs, gamma=float(g.rbf_gamma))[:, :2]
        model = KernelRidge(alpha=float(g.penalty), kernel="precomputed")
        fitted, _, prediction = model.fit(kernels[:2].copy(), np.array(g.targets, float)).predict(
            kernels
        )
    return {
        "kernel_matrix": kernels[:2],
        "dual_coefficients": model.dual_coef_,
        "prediction": prediction,
        "fitted": fitted,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    fitted = np.dot(step["kernel_matrix"], step["dual_coefficients"])
    return {"the penalty shrinks the fit": fitted @ fitted < sum(y * y for y in g.targets)}
