from typing import Any

import numpy as np
from autograd.misc.optimizers import sgd
from msgspec.structs import replace

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _compared(g, _path(g)) | {"terminal_velocity": _terminal(g)}


def _compared(g: Given, path: np.ndarray) -> dict[str, Any]:
    plain = _path(replace(g, momentum=0))
    ours, theirs = np.abs(np.array([path[-1], plain[-1]]) - float(g.centre))
    return {
        "iterates": path[1:],
        "velocities": np.diff(path),
        "plain_iterates": plain[1:],
        "distance": ours,
        "plain_distance": theirs,
        "nearer": bool(ours < theirs - 1e-9),
    }


def _terminal(g: Given) -> Any:
    # By then 0.9, the largest momentum drawn, has decayed to under a millionth.
    return np.diff(_path(replace(g, steps=140), stale=True))[-1]


def _path(g: Given, stale: bool = False) -> np.ndarray:
    """With `stale`, the gradient keeps its first value."""
    loss = np.polynomial.Polynomial.fromroots([float(g.centre)] * 2) * float(g.curvature)
    slope, start, beta = loss.deriv(), np.array([float(g.start)]), float(g.momentum)
    path = []
    sgd(
        lambda x, _: slope(start if stale else x),
        start,
        callback=lambda x, *_: path.append(x[0]),
        num_iters=g.steps + 1,
        # autograd averages the gradients where this family adds them up.
        step_size=float(g.learning_rate) / (1 - beta),
        mass=beta,
    )
    return np.array(path)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "no-memory":
        return _compared(g, _path(replace(g, momentum=0)))
    if slip == "stale-gradient":
        return _compared(g, _path(g, stale=True))
    if slip == "averaged":
        scaled = replace(g, learning_rate=g.learning_rate * (1 - g.momentum))
        return _compared(g, _path(scaled)) | {"terminal_velocity": _terminal(scaled)}
    return {"terminal_velocity": _terminal(replace(g, momentum=1 - g.momentum))}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    gap = step["iterates"][0] - step["plain_iterates"][0]
    return {"the first step is a plain one": abs(gap) < 1e-9}
