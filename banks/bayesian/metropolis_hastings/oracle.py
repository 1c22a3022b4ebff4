"""The move has no independent route: it is the rule that a draw under the acceptance moves."""

from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    target, proposals = _chain(g)
    return _answers(g, _acceptances(target, np.ones(2)), _acceptances(target, proposals))


def _chain(g: Given) -> np.ndarray:
    target = [g.current_density, g.proposed_density]
    return np.array([target, [g.forward_proposal, g.reverse_proposal]], float)


def _acceptances(target: np.ndarray, proposals: np.ndarray) -> np.ndarray:
    """Out and back, in the chain that moves most while it keeps the target."""
    no_net_flow = LinearConstraint(target * [1, -1], 0, 0)
    moves = milp([-1, -1], constraints=no_net_flow, bounds=Bounds(0, proposals)).x
    return np.asarray(moves / proposals)


def _answers(g: Given, symmetric: np.ndarray, actual: np.ndarray) -> dict[str, Any]:
    outward, inward = actual * _chain(g)[1]
    accepted = bool(g.uniform_draw < actual[0] - 1e-9)
    return {
        "symmetric_acceptance": symmetric[0],
        "acceptance": actual[0],
        "accepted": accepted,
        "move": "moves" if accepted else "stays",
        "forward_transition": outward,
        "reverse_transition": inward,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    target, proposals = _chain(g)
    symmetric, actual = _acceptances(target, np.ones(2)), _acceptances(target, proposals)
    if slip == "never-proposed":
        return {"forward_transition": actual[0], "reverse_transition": actual[1]}
    if slip == "target-inverted":
        return _answers(g, symmetric[::-1], _acceptances(target[::-1], proposals))
    if slip == "proposal-inverted":
        return _answers(g, symmetric, _acceptances(target, proposals[::-1]))
    if slip == "proposal-ignored":
        return _answers(g, symmetric, symmetric)
    # One way is always accepted, so the two acceptances are in the uncapped ratio.
    return _answers(g, symmetric / symmetric[::-1], actual / actual[::-1])


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    out, back = step["forward_transition"], step["reverse_transition"]
    target, _ = _chain(g)
    return {
        "a step leaves the target unchanged": np.allclose(
            target @ [[1 - out, out], [back, 1 - back]], target
        )
    }
