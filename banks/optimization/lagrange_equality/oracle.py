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
        "minimum": least,
        "estimate": np.polyval([slope, least], float(g.change)),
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


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the tangent lies under the convex minimum, by more than marking allows": (
            0 < 1.015 * step["estimate"] < step["exact"]
        )
    }
