from typing import Any

import numpy as np
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    iterates, first, second = _run(g, steps_before=0)
    # After very many steps the correction has died away, but these moments still start at zero.
    uncorrected = _run(g, steps_before=10**6)[0][0] - float(g.start)
    return {
        "iterates": iterates,
        "first_moments": first,
        "second_moments": second,
        "uncorrected_first_step": abs(uncorrected),
    }


def _run(g: Given, steps_before: int) -> np.ndarray:
    x = [np.array([float(g.start)])]
    adam = AdamOptimizer(x, float(g.learning_rate), float(g.beta1), float(g.beta2), epsilon=1e-14)
    adam.t = steps_before
    history = []
    for _ in range(g.steps):
        loss = np.polynomial.Polynomial.fromroots([float(g.centre)] * 2) * float(g.curvature)
        adam.update_params(x, [loss.deriv()(x[0])])
        history.append([x[0][0], adam.ms[0][0], adam.vs[0][0]])
    return np.array(history).T


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    moved = abs(step["iterates"][0] - g.start)
    return {"the first step's length is the learning rate": abs(moved - g.learning_rate) < 1e-9}
