from typing import Any

import numpy as np
from scipy.optimize import LinearConstraint, minimize

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    answers = _optima(g)
    a = np.array(g.constraint_coefficients, float)
    answers["slack"] = np.array(g.bounds, float) - np.dot(answers["solution"], a)
    answers["offset"] = _nearest(g, _priced(g)) - np.array(g.centre, float)
    answers["active"] = [bool(mu > 1e-6) for mu in answers["multiplier"]]
    return answers | _tested(g)


def _priced(g: Given) -> float:
    return float(min(g.bounds) if g.priced_bound is None else g.priced_bound)


def _optima(g: Given, as_equality: bool = False) -> dict[str, Any]:
    points, _, slopes = zip(*(_optimum(g, float(b), as_equality) for b in g.bounds), strict=True)
    _, least, slope = _optimum(g, _priced(g), as_equality)
    return {
        "multiplier": np.negative(slopes),
        "solution": points,
        "minimum": least,
        "estimate": np.polyval([slope, least], float(g.change)),
    }


def _optimum(g: Given, bound: float, as_equality: bool) -> tuple[np.ndarray, float, float]:
    """The solution, the minimum, and the minimum's slope in the bound."""
    centre = np.array(g.centre, float)
    x = _nearest(g, bound, as_equality)
    least = np.sum((x - centre) ** 2)
    if least < 1e-12:
        return x, least, 0
    # While the constraint binds the minimum is quadratic, so a central difference is exact.
    below, above = (np.sum((_nearest(g, bound + by, True) - centre) ** 2) for by in (-1, 1))
    return x, least, (above - below) / 2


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
    offset = _nearest(g, _priced(g) + float(g.change)) - np.array(g.centre, float)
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
    excess = step["constraint_at_centre"] - _priced(g)
    # A drawn change is an eighth of the excess or more.
    margin = 1.015 if g.change > 0.12 * excess else 1
    return {
        "the estimate lies under the exact new minimum, by more than marking allows": bool(
            margin * step["estimate"] <= _relaxed_minimum(g) + 1e-9
        ),
        "every solution is feasible": min(step["slack"]) >= 0,
    }
