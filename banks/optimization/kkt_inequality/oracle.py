from typing import Any

import numpy as np
from scipy.optimize import LinearConstraint, minimize

from .family import Given, Proposal

# Smaller than any drawn bound's distance from the kink at which it turns active.
_NUDGE = 0.25


def expected(g: Given) -> dict[str, Any]:
    centre = np.array(g.centre, float)
    points, minima, slopes = [], [], []
    for bound in map(float, g.bounds):
        below, above = _nearest(g, bound - _NUDGE), _nearest(g, bound + _NUDGE)
        # Away from the kink the solution is linear in the bound, and the minimum quadratic.
        points.append((below + above) / 2)
        minima.append(np.sum((points[-1] - centre) ** 2))
        slopes.append(np.sum((above - centre) ** 2 - (below - centre) ** 2) / (2 * _NUDGE))
    worst = int(np.argmax(minima))
    answers = {
        "active": [bool(least > 1e-9) for least in minima],
        "multiplier": np.negative(slopes),
        "solution": points,
        "minimum": minima[worst],
        "estimate": np.polyval([slopes[worst], minima[worst]], float(g.change)),
    }
    return answers | ({"failure": _failure(g, g.proposal)} if g.proposal else {})


def _nearest(g: Given, bound: float) -> np.ndarray:
    centre, a = np.array(g.centre, float), np.array(g.constraint_coefficients, float)

    def objective(x: np.ndarray) -> tuple[float, np.ndarray]:
        """With its gradient. Halved, so that SLSQP's first guess at the Hessian is right."""
        return float(np.sum((x - centre) ** 2) / 2), x - centre

    result = minimize(
        objective,
        np.zeros_like(centre),
        jac=True,
        method="SLSQP",
        constraints=LinearConstraint(a, ub=bound),
    )
    return np.asarray(result.x)


def _failure(g: Given, proposal: Proposal) -> str:
    """From the values of the Lagrangian alone, by central differences."""
    centre, a = np.array(g.centre, float), np.array(g.constraint_coefficients, float)
    z, nu = np.array(proposal.point, float), float(proposal.multiplier)
    bound = float(g.upper_bound if proposal.bound is None else proposal.bound)

    def lagrangian(x: np.ndarray, mu: float) -> float:
        return float(np.sum((x - centre) ** 2) + mu * (a @ x - bound))

    breaches = {
        "stationarity": max(
            abs(lagrangian(z + e, nu) - lagrangian(z - e, nu)) for e in np.eye(len(z))
        ),
        "primal": lagrangian(z, 1) - lagrangian(z, 0),
        "dual": -nu,
        "complementary": abs(lagrangian(z, nu) - lagrangian(z, 0)),
    }
    return next((name for name, size in breaches.items() if size > 1e-9), "nothing")


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    relaxed = _nearest(g, float(min(g.bounds) + g.change)) - np.array(g.centre, float)
    return {
        "the estimate lies under the exact new minimum, by more than marking allows": bool(
            0 < 1.015 * step["estimate"] < relaxed @ relaxed
        ),
        "one case is active and one is not": sorted(step["active"]) == [False, True],
        "every solution is feasible": min(step["slack"]) >= 0,
    }
