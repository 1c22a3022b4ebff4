from typing import Any

import numpy as np
from scipy.optimize import LinearConstraint, minimize

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    centre, value = np.array(g.centre, float), float(g.constraint_value)
    below, at, above = (_nearest(g, value + shift) for shift in (-1, 0, 1))
    lower, least, upper = (np.sum((x - centre) ** 2) for x in (below, at, above))
    # The multiplier is the minimum's slope; for a quadratic, a central difference is exact.
    slope = (upper - lower) / 2
    return {
        "multiplier": slope,
        "solution": at,
        "offset": at - centre,
        "minimum": least,
        "estimate": np.polyval([slope, least], float(g.change)),
        "exact": np.sum((_nearest(g, value + float(g.change)) - centre) ** 2),
    }


def _nearest(g: Given, value: float) -> np.ndarray:
    centre, a = np.array(g.centre, float), np.array(g.constraint_coefficients, float)

    def objective(x: np.ndarray) -> tuple[float, np.ndarray]:
        """With its gradient. Halved, so that SLSQP's first guess at the Hessian is right."""
        return float(np.sum((x - centre) ** 2) / 2), x - centre

    result = minimize(
        objective,
        np.zeros_like(centre),
        jac=True,
        method="SLSQP",
        constraints=LinearConstraint(a, value, value),
    )
    return np.asarray(result.x)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right, change = expected(g), float(g.change)
    if slip == "moved-away":
        return {"solution": np.array(g.centre, float) - right["offset"]}
    if slip == "root-taken":
        distance = np.linalg.norm(right["offset"])
        return {
            "minimum": distance,
            "estimate": np.polyval([right["multiplier"], distance], change),
        }
    if slip == "solved-again":
        return {"estimate": right["exact"]}
    # These find the multiplier of -f or of f / 2, whose stationary point is the same.
    slope = right["multiplier"] * {"multiplier-sign": -1, "two-dropped": 0.5}[slip]
    return right | {"multiplier": slope, "estimate": np.polyval([slope, right["minimum"]], change)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    # A drawn change is a sizeable share of the gap between the centre and the constraint.
    gap = abs(g.constraint_value - step["constraint_at_centre"])
    margin = 1.015 if g.change >= 0.14 * gap else 1
    return {
        "the tangent lies under the convex minimum, by more than marking allows": (
            margin * step["estimate"] <= step["exact"]
        )
    }
