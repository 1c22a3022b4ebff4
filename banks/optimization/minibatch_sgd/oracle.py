from typing import Any

import numpy as np
from autograd import grad
from sklearn.utils import gen_batches

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _run(g)


def _run(g: Given, slip: str = "") -> dict[str, Any]:
    x, y = np.array([g.inputs, g.targets], float)
    start, rate, order = float(g.weight), float(g.learning_rate), np.array(g.order) - 1

    def loss(w: Any, batch: np.ndarray) -> Any:
        losses = (w * x[batch] - y[batch]) ** 2 / (1 if slip == "half-ignored" else 2)
        return losses.sum() if slip == "summed" else losses.mean()

    slope, weights = grad(loss), [start]
    for batch in gen_batches(len(x), g.batch_size):
        at = start if slip == "stale-weight" else weights[-1]
        weights.append(weights[-1] - rate * slope(at, order[batch]))
    return {
        "gradients": [slope(start, [i]) for i in range(len(x))],
        "full_gradient": slope(start, order),
        "full_weight": start - rate * slope(start, order),
        "single_weight": start - rate * slope(start, order[:1]),
        "batch_weights": weights[1:],
    } | _updates(g, slip)


def _updates(g: Given, slip: str) -> dict[str, int]:
    if not g.run_epochs:
        return {}
    batches = list(gen_batches(g.run_examples, g.run_batch_size))
    if slip == "short-batch-dropped":
        batches = [each for each in batches if each.stop - each.start == g.run_batch_size]
    return {"epoch_updates": len(batches), "all_updates": len(batches * g.run_epochs)}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    return _run(g, slip)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    x, y = np.array([g.inputs, g.targets], float)
    before, after = (np.linalg.norm(w * x - y) for w in (float(g.weight), step["full_weight"]))
    return {"the full-batch step lowers the loss": bool(after < before)}
