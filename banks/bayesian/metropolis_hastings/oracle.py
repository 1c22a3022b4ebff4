from typing import Any

import numpy as np
from scipy.linalg import null_space

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    target = np.array([g.current_density, g.proposed_density], float)
    proposals = np.array([g.forward_proposal, g.reverse_proposal], float)
    acceptances = _balanced(target * proposals)
    outward, inward = proposals * acceptances
    return {
        "symmetric_acceptance": _balanced(target)[0],
        "acceptance": acceptances[0],
        "move": "moves" if g.uniform_draw < acceptances[0] else "stays",
        "forward_transition": outward,
        "reverse_transition": inward,
    }


def _balanced(proposed_flows: np.ndarray) -> np.ndarray:
    """The acceptances, out and back, that solve detailed balance with the larger equal to 1."""
    solution = np.abs(null_space([proposed_flows * [1, -1]])[:, 0])
    return np.asarray(solution / solution.max())


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    out, back = step["forward_transition"], step["reverse_transition"]
    target = np.array([g.current_density, g.proposed_density], float)
    return {
        "a step leaves the target unchanged": np.allclose(
            target @ [[1 - out, out], [back, 1 - back]], target
        )
    }
