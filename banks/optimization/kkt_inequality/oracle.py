from typing import Any

import numpy as np
from scipy.optimize import LinearConstraint, minimize

from .family import Given

# Smaller than any drawn bound's distance from the kink at which it turns active.
_NUDGE = 0.25


def expected(g: Given) -> dict[str, Any]:
    answers = _optima(g)
    a = np.array(g.constraint_coefficients, float)
    answers["slack"] = np.array(g.bounds, float) - np.dot(answers["solution"], a)
    answers["offset"] = _nearest(g, float(min(g.bounds))) - np.array(g.centre, float)
    answers["active"] = [bool(slack < 1e-6) for slack in answers["slack"]]
    return answers | _tested(g)


def _optima(g: Given, as_equality: bool = False) -> dict[str, Any]:
    centre = np.array(g.centre, float)
    points, minima, slopes = [], [], []
    for bound in map(float, g.bounds):
        below, above = (_nearest(g, bound + by, as_equality) for by in (-_NUDGE, _NUDGE))
        # Away from the kink the solution is linear in the bound, and the minimum quadratic.
        points.append((below + above) / 2)
        minima.append(np.sum((points[-1] - centre) ** 2))
        slopes.append(np.sum((above - centre) ** 2 - (below - centre) ** 2) / (2 * _NUDGE))
    worst = g.bounds.index(min(g.bounds))
    return {
        "multiplier": np.negative(slopes),
        "solution": points,
        "minimum": minima[worst],
        "estimate": np.polyval([slopes[worst], minima[worst]], float(g.change)),
    }


def _nearest(g: Given, bound: float, as_equality: bool = False) -> np.ndarray:
    centre, a = np.array(g.centre, float), np.array(g.constraint_coefficients, float)

    def objective(x: np.ndarray) -> tuple[float, np.ndarray]:
        """With its gradient. Halved, so that SLSQP's first guess at the Hessian is right."""
        return float(np.sum((x - centre) ** 2) / 2), x - centre

    result = minimize(
        objective,
        np.zeros_like(centre),
        jac=True,
        method="SLSQP",
        constraints=LinearConstraint(a, bound if as_equality else -np.inf, bound),
    )
    return np.asarray(result.x)


def _tested(g: Given, scale: float = 1) -> dict[str, Any]:
    """The proposal, from the Lagrangian's values alone. `scale` multiplies the objective."""
    if not (proposal := g.proposal):
        return {}
    centre, a = np.array(g.centre, float), np.array(g.constraint_coefficients, float)
    z, nu = np.array(proposal.point, float), float(proposal.multiplier)
    bound = float(g.upper_bound if proposal.bound is None else proposal.bound)

    def lagrangian(x: np.ndarray, mu: float) -> float:
        return float(scale * np.sum((x - centre) ** 2) + mu * (a @ x - bound))

    gradient = [(lagrangian(z + e, nu) - lagrangian(z - e, nu)) / 2 for e in np.eye(len(z))]
    slack, product = (lagrangian(z, 0) - lagrangian(z, mu) for mu in (1, nu))
    breaches = {
        "stationarity": max(map(abs, gradient)),
        "primal": -slack,
        "dual": -nu,
        "complementary": abs(product),
    }
    return {
        "proposal_gradient": gradient,
        "proposal_slack": slack,
        "proposal_product": product,
        "failure": next((name for name, size in breaches.items() if size > 1e-9), "nothing"),
    }


def _relaxed_minimum(g: Given) -> float:
    offset = _nearest(g, float(min(g.bounds) + g.change)) - np.array(g.centre, float)
    return float(offset @ offset)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "always-equality":
        return _optima(g, as_equality=True)
    if slip == "solved-again":
        return {"estimate": _relaxed_minimum(g)}
    right = _optima(g)
    least, fall = right["minimum"], right["minimum"] - right["estimate"]
    if slip == "two-dropped":  # which is to minimise half of f
        halved = {"multiplier": right["multiplier"] / 2, "estimate": least - fall / 2}
        return right | halved | _tested(g, scale=0.5)
    if slip == "moved-away":
        return right | {"solution": 2 * np.array(g.centre, float) - right["solution"]}
    return {"estimate": least + fall}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the estimate lies under the exact new minimum, by more than marking allows": bool(
            0 < 1.015 * step["estimate"] < _relaxed_minimum(g)
        ),
        "one case is active and one is not": sorted(step["active"]) == [False, True],
        "every solution is feasible": min(step["slack"]) >= 0,
    }
