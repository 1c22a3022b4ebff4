from typing import Any

import numpy as np
from scipy.linalg import sqrtm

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
    a, b = _matrices(g)
    values, vectors = np.linalg.eigh(a)
    return {
        "eigenvalues": values[::-1],
        "eigenvector_directions": vectors.T[::-1],
        "first_variance_share": _share(a),
        "leading_minors": [np.linalg.det(b[:size, :size]) for size in (1, 2)],
        **_form(g, b),
        **_verdict(b),
    }


def _matrices(g: Given) -> np.ndarray:
    return np.array([g.matrix, g.second_matrix or g.matrix], float)


def _share(a: np.ndarray) -> Any:
    return np.linalg.norm(a, 2) / np.trace(a)


def _form(g: Given, b: np.ndarray) -> dict[str, Any]:
    u = np.array(g.test_vector, float)
    unit = u / np.linalg.norm(u)
    return {"quadratic_form": u @ b @ u, "rayleigh_quotient": unit @ b @ unit}


def _verdict(b: np.ndarray) -> dict[str, Any]:
    low, high = np.sign(np.linalg.eigvalsh(b).round(9))
    return {"definiteness": _KINDS[int(low), int(high)], "valid_covariance": bool(low >= 0)}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    a, b = _matrices(g)
    if slip == "diagonal-read":
        return {"eigenvalues": np.linalg.eigvalsh(np.diag(a.diagonal()))[::-1]}
    if slip == "row-as-vector":
        rows = [(a - value * np.eye(2))[0] for value in np.linalg.eigvalsh(a)[::-1]]
        return {"eigenvector_directions": rows}
    if slip == "share-of-roots":
        return {"first_variance_share": _share(sqrtm(a))}
    if slip == "cross-term-once":
        return _form(g, np.triu(b))
    return _verdict(np.diag(b.diagonal()))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the eigenvectors are orthogonal": abs(np.dot(*step["eigenvector_directions"])) < 1e-9}
