from typing import Any

import numpy as np
from autograd import grad
from autograd import numpy as traced
from scipy.optimize import brentq, newton

from .family import LEAST_OFFSET, Given


def expected(g: Given) -> dict[str, Any]:
    path, best = _path(g, max(g.steps, 2)), _minimiser(float(g.exposure), float(g.count))
    shown = path[: g.steps]
    trace = {"step_numbers": np.arange(g.steps) + 1, "iterates": shown, "errors": abs(shown - best)}
    return _answers(g, path[:2], best) | trace


def _path(g: Given, steps: int, slip: str = "") -> np.ndarray:
    def f(x: Any) -> Any:
        return float(g.exposure) * traced.exp(x) - float(g.count) * x

    zeroed, path = f if slip == "root-of-f" else grad(f), [float(g.start)]

    def slope(x: float) -> Any:
        return grad(zeroed)(path[0] if slip == "stale-curvature" else x)

    for _ in range(steps):
        path.append(newton(zeroed, path[-1], slope, maxiter=1, disp=False, full_output=True)[0])
    return np.array(path[1:])


def _minimiser(a: float, b: float) -> Any:
    # A complex step differentiates to full precision, and is far quicker than autograd.
    return brentq(lambda x: (a * np.exp(x + 1e-20j) - b * (x + 1e-20j)).imag * 1e20, -20, 20)


def _answers(g: Given, path: np.ndarray, best: float, order: int = 2) -> dict[str, Any]:
    errors = np.abs(path - best)
    steps = {"minimiser": best, "first_step_iterate": path[0], "second_step_iterate": path[1]}
    if abs(g.offset) < LEAST_OFFSET:
        return steps
    # On a log scale, each drop is the last one times the order of convergence.
    first, second = np.log(errors)
    return steps | {"early_errors": errors, "forecast": np.exp(second + order * (second - first))}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    a, b = float(g.exposure), float(g.count)
    best = _minimiser(b, a) if slip == "ratio-inverted" else _minimiser(a, b)
    return _answers(g, _path(g, 2, slip), best, order=1 if slip == "linear-forecast" else 2)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    if g.steps < 3 or not 0.1 < abs(g.start - step["minimiser"]) < 1.1:
        return {}
    return {"the forecast is near the true error": 0.7 < step["forecast"] / step["errors"][2] < 1.3}
