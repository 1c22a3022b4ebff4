"""The move has no independent route: it is the rule that a draw under the acceptance moves."""

from typing import Any

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from .family import Given, Third


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def _acceptance(target: np.ndarray, proposals: np.ndarray, slip: str) -> float:
    """From the first state to the second, in the chain that moves most and keeps the target."""
    target = target[::-1] if slip == "target-inverted" else target
    mistaken = {"proposal-inverted": proposals[::-1], "proposal-ignored": np.ones(2)}
    no_net_flow = LinearConstraint(target * mistaken.get(slip, proposals) * [1, -1], 0, 0)
    out, back = np.asarray(milp([-1, -1], constraints=no_net_flow, bounds=Bounds(0, 1)).x)
    # One way is always accepted, so the two acceptances are in the uncapped ratio.
    return float(out / back if slip == "not-capped" and back else out)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    target = np.array([g.current_density, g.proposed_density], float)
    proposals = np.array([g.forward_proposal, g.reverse_proposal], float)
    acceptance = _acceptance(target, proposals, slip)
    accepted = bool(g.uniform_draw < acceptance - 1e-9)
    answers = {
        "symmetric_acceptance": _acceptance(target, np.ones(2), slip),
        "acceptance": acceptance,
        "accepted": accepted,
        "move": "moves" if accepted else "stays",
    }
    if proposals.max() > 1:
        return answers
    z = g.third or Third(g.current_density, g.reverse_proposal, g.forward_proposal)
    onward = np.array([z.forward_proposal, z.reverse_proposal], float)
    leaving = _acceptance(np.array([g.proposed_density, z.density], float), onward, slip)
    first, second = (1, 1) if slip == "never-proposed" else (proposals[0], onward[0])
    answers |= {"forward_transition": first * acceptance, "reverse_transition": second * leaving}
    return answers | ({"balance": 1} if not slip and all(target * proposals) else {})


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    flow = g.current_density * g.forward_proposal * step["acceptance"]
    most_back = g.proposed_density * g.reverse_proposal
    return {"no more flows out than could flow back": flow <= most_back + 1e-9}
