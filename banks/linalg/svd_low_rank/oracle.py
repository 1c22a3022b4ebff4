from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    a = np.array(g.matrix, float)
    left, values, right = np.linalg.svd(a)
    fit = values[0] * np.outer(left[:, 0], right[0])
    share = np.sum(fit**2) / np.sum(a**2)
    steps = {
        "gram_eigenvalues": values**2,
        "singular_values": values,
        "relative_error": np.linalg.norm(a - fit) / np.linalg.norm(a),
        "pseudo_inverse": np.linalg.pinv(a),
        "fact.rank": np.linalg.matrix_rank(a),
        "fact.share": share,
        "fact.meets_rule_of_thumb": bool(share > 0.9 - 1e-9),
    }
    if not np.isclose(*values[:2]):
        steps |= {"rank_one": fit, "residual": a - fit}
        if a.size <= 6:
            steps["residual_frobenius"] = np.linalg.norm(a - fit)
    if np.linalg.matrix_rank(a) == min(a.shape):
        steps["condition_number"] = np.linalg.cond(a)
        if len(a) == len(a.T):
            steps["determinant"] = np.linalg.det(a)
    return steps


def slipped(g: Given, slip: str) -> dict[str, Any]:
    a = np.array(g.matrix, float)
    left, values, right = np.linalg.svd(a)
    if slip == "no-root":
        return {"singular_values": np.linalg.eigvalsh(a.T @ a)[::-1][: min(a.shape)]}
    if slip == "kept-smaller":
        return {"rank_one": values[1] * np.outer(left[:, 1], right[1])}
    if slip == "not-normalised":
        # The key finds the smaller Gram matrix's eigenvector in its smallest whole numbers.
        is_wide = len(a.T) > len(a)
        unit = left[:, 0] if is_wide else right[0]
        ratios = [Fraction(each).limit_denominator(1000) for each in unit / max(abs(unit))]
        whole = np.array(ratios, float) * lcm(*(each.denominator for each in ratios))
        v = a.T @ whole if is_wide else whole
        return {"rank_one": a @ np.outer(v, v)}
    return {"condition_number": np.linalg.cond(a, -2)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    first, second, *_ = step["singular_values"]
    return {
        "the singular values are in order": first >= second >= 0,
        "the fit has rank 1": first == second or np.linalg.matrix_rank(step["rank_one"], 1e-9) == 1,
    }
