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
    """Every past push, added up until the oldest has decayed to nothing."""
    ages = np.arange(int(20 / (1 - g.momentum)))
    return -float(g.learning_rate) * _slope(g, float(g.start)) * np.sum(float(g.momentum) ** ages)


def _slope(g: Given, x: Any) -> Any:
    # A complex step differentiates to full precision, and is far quicker than autograd.
    return (float(g.curvature) * (x + 1e-20j - float(g.centre)) ** 2).imag * 1e20


def _path(g: Given, stale: bool = False) -> np.ndarray:
    """With `stale`, the gradient keeps its first value."""
    start, beta = np.array([float(g.start)]), float(g.momentum)
    path = []
    sgd(
        lambda x, _: _slope(g, start if stale else x),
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
