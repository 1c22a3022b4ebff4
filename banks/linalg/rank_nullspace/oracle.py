from typing import Any

import numpy as np
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    a = _exact(g)
    pivots = list(a.rref()[1])
    basis = np.array(a.nullspace(divide_last=True).to_list(), float)
    matrix, rhs = np.array(g.matrix, float), np.array(g.rhs, float)
    steps: dict[str, Any] = {"rank": np.linalg.matrix_rank(matrix), "nullity": len(basis)}
    steps["fact.a_row_vanishes"] = bool(matrix.any(axis=1).sum() > steps["rank"])
    if len(basis):
        steps["null_basis"] = basis
    if g.rhs:
        particular = np.zeros(matrix.shape[1])
        particular[pivots] = np.linalg.lstsq(matrix[:, pivots], rhs)[0]
        steps["consistent"] = np.allclose(matrix @ particular, rhs)
        if steps["consistent"]:
            steps["particular"] = particular
    if g.candidate_solutions:
        images = np.inner(np.array(g.candidate_solutions, float), matrix)
        steps |= {"candidate_images": images, "solves": [np.allclose(each, rhs) for each in images]}
    return steps


def _exact(g: Given) -> Any:
    return DomainMatrix.from_list(
        [[QQ(x.numerator, x.denominator) for x in r] for r in g.matrix], QQ
    )


def slipped(g: Given, slip: str) -> dict[str, Any]:
    a = _exact(g)
    reduced, pivots = a.rref()
    if slip == "nullity-from-rows":
        return {"nullity": a.transpose().nullspace().shape[0]}
    if slip == "rows-counted":
        rank = np.count_nonzero(np.array(g.matrix, float).any(axis=1))
        return {"rank": rank, "nullity": a.shape[1] - rank}
    if slip == "signs-kept":
        basis = expected(g)["null_basis"]
        basis[:, pivots] *= -1
        return {"null_basis": basis}
    # The reduced matrix, beside the original right-hand side.
    columns = np.array(reduced.to_list(), float)[:, pivots]
    particular = np.zeros(a.shape[1])
    particular[list(pivots)] = np.linalg.lstsq(columns, np.array(g.rhs, float))[0]
    return {"particular": particular}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    if "particular" not in step:
        return {}
    matrix = np.array(g.matrix, float)
    moved = np.array(step["particular"]) + np.sum(step.get("null_basis", []), axis=0)
    return {
        "adding null vectors keeps a solution": np.allclose(matrix @ moved, np.array(g.rhs, float))
    }
