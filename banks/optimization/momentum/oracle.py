from collections.abc import Callable
from typing import Any

import numpy as np
from autograd.misc.optimizers import sgd

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    loss = np.polynomial.Polynomial.fromroots([float(g.centre)] * 2) * float(g.curvature)
    slope, beta = loss.deriv(), float(g.momentum)
    path, plain = _run(g, beta, slope, g.steps), _run(g, 0.0, slope, g.steps)
    first = slope(path[:1])
    # By then 0.9, the largest momentum drawn, has decayed to under a millionth.
    even_slope = _run(g, beta, lambda _: first, 140)
    return {
        "iterates": path[1:],
        "velocities": np.diff(path),
        "plain_iterates": plain[1:],
        "nearer": bool(loss(path[-1]) < loss(plain[-1])),
        "terminal_velocity": np.diff(even_slope)[-1],
    }


def _run(g: Given, beta: float, slope: Callable[[Any], Any], steps: int) -> np.ndarray:
    path = []
    sgd(
        lambda x, _: slope(x),
        np.array([float(g.start)]),
        callback=lambda x, *_: path.append(x[0]),
        num_iters=steps + 1,
        # autograd averages the gradients where this family adds them up.
        step_size=float(g.learning_rate) / (1 - beta),
        mass=beta,
    )
    return np.array(path)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    gap = step["iterates"][0] - step["plain_iterates"][0]
    return {"the first step is a plain one": abs(gap) < 1e-9}
