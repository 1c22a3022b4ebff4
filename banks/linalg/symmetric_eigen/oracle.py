from typing import Any

import numpy as np

from .family import Given

_KINDS = {
    (1, 1): "positive-definite",
    (0, 1): "positive-semidefinite",
    (0, 0): "positive-semidefinite",
    (-1, 1): "indefinite",
    (-1, 0): "negative-semidefinite",
    (-1, -1): "negative-definite",
}


def expected(g: Given) -> dict[str, Any]:
    a, b = np.array(g.matrix, float), np.array(g.second_matrix or g.matrix, float)
    values, vectors = np.linalg.eigh(a)
    u = np.array(g.test_vector, float)
    unit = u / np.linalg.norm(u)
    low, high = np.sign(np.linalg.eigvalsh(b).round(9))
    return {
        "eigenvalues": values[::-1],
        "eigenvector_directions": vectors.T[::-1],
        "first_variance_share": vectors[:, 1] @ a @ vectors[:, 1] / np.trace(a),
        "quadratic_form": u @ b @ u,
        "rayleigh_quotient": unit @ b @ unit,
        "definiteness": _KINDS[int(low), int(high)],
        "valid_covariance": bool(low >= 0),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the eigenvectors are orthogonal": abs(np.dot(*step["eigenvector_directions"])) < 1e-9}
