"""The move has no independent route: it is the rule that a draw under the acceptance moves."""

from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    target = np.array([g.current_density, g.proposed_density], float)
    proposals = np.array([g.forward_proposal, g.reverse_proposal], float)
    outward, inward = _most_frequent_moves(target, proposals)
    acceptance = outward / proposals[0]
    return {
        # If each state always proposes the other, a move's chance is its acceptance.
        "symmetric_acceptance": _most_frequent_moves(target, np.ones(2))[0],
        "acceptance": acceptance,
        "move": "moves" if g.uniform_draw < acceptance else "stays",
        "forward_transition": outward,
        "reverse_transition": inward,
    }


def _most_frequent_moves(target: np.ndarray, proposals: np.ndarray) -> np.ndarray:
    """Of the chains that keep the target and move only when proposed, this one moves the most."""
    no_net_flow = LinearConstraint(target * [1, -1], 0, 0)
    return np.asarray(milp([-1, -1], constraints=no_net_flow, bounds=Bounds(0, proposals)).x)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    out, back = step["forward_transition"], step["reverse_transition"]
    target = np.array([g.current_density, g.proposed_density], float)
    return {
        "a step leaves the target unchanged": np.allclose(
            target @ [[1 - out, out], [back, 1 - back]], target
        )
    }
