from typing import Any

import numpy as np
from autograd import grad
from scipy.optimize import brentq

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    curvatures, rate = np.array(g.curvatures, float), float(g.learning_rate)

    def loss(w: Any) -> Any:
        return (curvatures * w * w).sum() / 2

    gradient, path = grad(loss), [np.array(g.start, float)]
    for _ in range(g.steps):
        path.append(path[-1] - rate * gradient(path[-1]))
    ones = np.ones(len(curvatures))
    slopes = gradient(ones)

    def worst(eta: float) -> float:
        """The most that one step can stretch the distance to the minimum."""
        return float(np.abs(ones - eta * slopes).max())

    limit = brentq(lambda eta: worst(eta) - 1, 1e-6, 1e3)
    best = brentq(lambda eta: worst(eta + 1e-9) - worst(eta - 1e-9), 1e-6, limit, xtol=1e-10)
    far = path[0] * (ones - rate * slopes) ** 200
    return {
        "iterates": path[1:],
        "losses": [loss(w) for w in path[1:]],
        "stability_limit": limit,
        "diverges": bool(loss(far) > loss(path[0])),
        "best_learning_rate": best,
        "best_rate": worst(best),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the best rate is stable": step["best_learning_rate"] < step["stability_limit"]}
