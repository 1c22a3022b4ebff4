from typing import Any

import numpy as np
from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    a = DomainMatrix.from_list([[QQ(x.numerator, x.denominator) for x in r] for r in g.matrix], QQ)
    pivots = list(a.rref()[1])
    basis = np.array(a.nullspace(divide_last=True).to_list(), float)
    matrix, rhs = np.array(g.matrix, float), np.array(g.rhs, float)
    particular = np.zeros(matrix.shape[1])
    particular[pivots] = np.linalg.lstsq(matrix[:, pivots], rhs)[0]
    return {
        "rank": np.linalg.matrix_rank(matrix),
        "nullity": len(basis),
        "null_basis": basis,
        "particular": particular,
        "solves": [np.allclose(matrix @ np.array(u, float), rhs) for u in g.candidate_solutions],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    matrix = np.array(g.matrix, float)
    moved = np.array(step["particular"]) + np.sum(step["null_basis"], axis=0)
    return {
        "adding null vectors keeps a solution": np.allclose(matrix @ moved, np.array(g.rhs, float))
    }
