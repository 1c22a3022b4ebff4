"""The forward pass has no independent route: it is the block's definition, restated here. The
gradients come from differentiating it automatically."""

from typing import Any

import autograd.numpy as np
from autograd import grad, make_vjp

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    x, first, second, upstream = (
        np.array(each, float) for each in (g.inputs, g.first, g.second, g.upstream)
    )

    def branch(inputs: Any) -> Any:
        z = np.dot(first, inputs)
        return np.dot(second, z * (z > 0))

    def stack(value: Any, has_skips: bool) -> Any:
        for _ in range(g.depth):
            value = float(g.branch_slope) * value + (value if has_skips else 0)
        return value

    back_plain, plain = make_vjp(branch)(x)
    back_skip, output = make_vjp(lambda inputs: inputs + branch(inputs))(x)
    return {
        "branch": plain,
        "output": output,
        "plain_gradient": back_plain(upstream),
        "skip_gradient": back_skip(upstream),
        "plain_stack": grad(stack)(1.0, False),
        "skip_stack": grad(stack)(1.0, True),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    # The branch has no biases, so it is its own Jacobian times the input.
    forward = np.dot(np.array(g.upstream, float), step["output"])
    backward = np.dot(np.array(g.inputs, float), step["skip_gradient"])
    return {"both passes give one inner product": abs(forward - backward) < 1e-9}
