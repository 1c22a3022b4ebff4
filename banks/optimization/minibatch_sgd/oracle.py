from typing import Any

import numpy as np
from autograd import grad
from sklearn.utils import gen_batches

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    x, y = np.array([g.inputs, g.targets], float)
    start, order = float(g.weight), np.array(g.order) - 1
    slope = grad(lambda w, batch: ((w * x[batch] - y[batch]) ** 2).sum() / (2 * len(batch)))

    def updated(weight: float, batch: np.ndarray) -> float:
        return float(weight - float(g.learning_rate) * slope(weight, batch))

    weights = [start]
    for batch in gen_batches(len(x), g.batch_size):
        weights.append(updated(weights[-1], order[batch]))
    batches = list(gen_batches(g.run_examples, g.run_batch_size))
    return {
        "gradients": [slope(start, [i]) for i in range(len(x))],
        "full_weight": updated(start, order),
        "single_weight": updated(start, order[:1]),
        "batch_weights": weights[1:],
        "epoch_updates": len(batches),
        "all_updates": len(batches * (g.run_epochs or 0)),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    x, y = np.array([g.inputs, g.targets], float)
    before, after = (np.linalg.norm(w * x - y) for w in (float(g.weight), step["full_weight"]))
    return {"the full-batch step lowers the loss": bool(after < before)}
