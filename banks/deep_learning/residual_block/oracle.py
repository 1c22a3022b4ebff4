"""The forward pass has no independent route: it is the block's definition, restated here. The
gradients come from differentiating it automatically."""

from typing import Any

import autograd.numpy as np
from autograd import grad, make_vjp

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _passes(g, has_relu=True)


def _arrays(g: Given) -> list[Any]:
    return [np.array(each, float) for each in (g.inputs, g.first, g.second, g.upstream)]


def _passes(g: Given, has_relu: bool) -> dict[str, Any]:
    x, first, second, upstream = _arrays(g)

    def branch(inputs: Any) -> Any:
        z = np.dot(first, inputs)
        return np.dot(second, z * (z > 0) if has_relu else z)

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


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "no-relu":
        return _passes(g, has_relu=False)
    if slip == "gate-ignored":
        linear = _passes(g, has_relu=False)
        return {name: linear[name] for name in ("plain_gradient", "skip_gradient")}
    right, (x, first, second, upstream) = expected(g), _arrays(g)
    if slip == "hidden-added":
        return {"output": np.maximum(first @ x, 0) + right["branch"]}
    if slip == "not-transposed":
        plain = first @ np.diag(first @ x > 0) @ second @ upstream
        return {"plain_gradient": plain, "skip_gradient": plain + upstream}
    if slip == "one-added":
        return {"skip_gradient": right["plain_gradient"] + 1}
    return {"skip_stack": grad(lambda value: value + right["plain_stack"] * value)(1.0)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    # The branch has no biases, so it is its own Jacobian times the input.
    forward = np.dot(np.array(g.upstream, float), step["output"])
    backward = np.dot(np.array(g.inputs, float), step["skip_gradient"])
    return {"both passes give one inner product": abs(forward - backward) < 1e-9}
