from typing import Any

import numpy as np

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    a = np.array(g.matrix, float)
    left, values, right = np.linalg.svd(a)
    fit = values[0] * np.outer(left[:, 0], right[0])
    return {
        "singular_values": values,
        "rank_one": fit,
        "relative_error": np.linalg.norm(a - fit) / np.linalg.norm(a),
        "condition_number": np.linalg.cond(a),
        "pseudo_inverse": np.linalg.pinv(a),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first, second = step["singular_values"]
    return {
        "the singular values are positive and in order": first > second > 0,
        "the fit has rank 1": np.linalg.matrix_rank(step["rank_one"], tol=1e-9) == 1,
    }
