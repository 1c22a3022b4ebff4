from typing import Any

import autograd.numpy as np
from autograd import value_and_grad

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    def floats(values: Any) -> Any:
        return np.asarray(values, dtype=float)

    x, start = (
        floats(g.inputs),
        [*map(floats, (g.hidden_weights, g.hidden_biases, g.output_weights))],
    )

    def forward(w: Any, b: Any, v: Any) -> Any:
        sums = np.dot(w, x) + b
        hidden = np.where(sums > 0, sums, 0.0)
        return hidden, np.dot(v, hidden) + float(g.output_bias)

    loss, slopes = value_and_grad(lambda p: (forward(*p)[1] - float(g.target)) ** 2 / 2)(start)
    hidden, output = forward(*start)
    return {
        "hidden": hidden,
        "output": output,
        "loss": loss,
        "hidden_gradient": slopes[0],
        "new_biases": start[1] - float(g.learning_rate) * slopes[1],
        "output_gradient": slopes[2],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    units = zip(step["hidden"], step["hidden_gradient"], strict=True)
    return {"just the units that are on learn": all((h > 0) == any(row) for h, row in units)}
