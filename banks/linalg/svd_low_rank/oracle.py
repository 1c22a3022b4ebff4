from fractions import Fraction
from typing import Any

import numpy as np

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    a = np.array(g.matrix, float)
    left, values, right = np.linalg.svd(a)
    fit = values[0] * np.outer(left[:, 0], right[0])
    return {
        "gram_eigenvalues": values**2,
        "singular_values": values,
        "rank_one": fit,
        "residual": values[1] * np.outer(left[:, 1], right[1]),
        "relative_error": np.linalg.norm(a - fit) / np.linalg.norm(a),
        "condition_number": np.linalg.cond(a),
        "pseudo_inverse": np.linalg.pinv(a),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    a = np.array(g.matrix, float)
    left, values, right = np.linalg.svd(a)
    if slip == "no-root":
        return {"singular_values": np.linalg.eigvalsh(a.T @ a)[::-1]}
    if slip == "kept-smaller":
        return {"rank_one": values[1] * np.outer(left[:, 1], right[1])}
    if slip == "not-normalised":
        # The key's v is the eigenvector in its smallest whole numbers.
        v = Fraction(right[0, 0] / right[0, 1]).limit_denominator(1000).as_integer_ratio()
        return {"rank_one": a @ np.outer(v, v)}
    return {"condition_number": np.linalg.cond(a, -2)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first, second = step["singular_values"]
    return {
        "the singular values are positive and in order": first > second > 0,
        "the fit has rank 1": np.linalg.matrix_rank(step["rank_one"], tol=1e-9) == 1,
    }
