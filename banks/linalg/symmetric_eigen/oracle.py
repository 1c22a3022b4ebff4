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
    gaps = np.diff(values) > 1e-9
    steps = {"eigenvalues": values[::-1], **_form(g, b), **_verdict(b)}
    if gaps.all():
        steps["eigenvector_directions"] = vectors.T[::-1]
    if gaps[-1] and values[0] > -1e-9:
        steps["first_variance_share"] = _share(a)
    if len(a) == 2:
        steps["fact.diagonal_misleads"] = _verdict(np.diag(b.diagonal())) != _verdict(b)
        return steps | {"leading_minors": [np.linalg.det(b[:size, :size]) for size in (1, 2)]}
    sums = [np.poly(each)[1:] * [-1, 1, -1] for each in (a, b)]
    return steps | {"coefficients": sums[0], "minor_sums": sums[1]}


def _matrices(g: Given) -> np.ndarray:
    return np.array([g.matrix, g.second_matrix or g.matrix], float)


def _share(a: np.ndarray) -> Any:
    return np.linalg.norm(a, 2) / np.trace(a)


def _form(g: Given, b: np.ndarray) -> dict[str, Any]:
    u = np.array([*g.test_vector, 0][: len(b)], float)
    unit = u / np.linalg.norm(u)
    return {"quadratic_form": u @ b @ u, "rayleigh_quotient": unit @ b @ unit}


def _verdict(b: np.ndarray) -> dict[str, Any]:
    low, *_, high = np.sign(np.linalg.eigvalsh(b).round(9))
    return {"definiteness": _KINDS[int(low), int(high)], "valid_covariance": bool(low >= 0)}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    a, b = _matrices(g)
    if slip == "diagonal-read":
        return {"eigenvalues": np.linalg.eigvalsh(np.diag(a.diagonal()))[::-1]}
    if slip == "row-as-vector":
        rows = [(a - value * np.eye(2))[0] for value in np.linalg.eigvalsh(a)[::-1]]
        return {"eigenvector_directions": rows}
    if slip == "share-of-roots":
        return {"first_variance_share": _share(sqrtm(a).real)}
    if slip == "cross-term-once":
        return _form(g, np.triu(b))
    return _verdict(np.diag(b.diagonal()))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    directions = np.array(step.get("eigenvector_directions", [[1]]), float)
    return {
        "the eigenvectors are orthogonal": np.allclose(np.triu(directions @ directions.T, 1), 0)
    }
