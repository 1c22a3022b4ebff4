from typing import Any

import numpy as np
from msgspec.structs import replace
from onnx.helper import make_node
from onnx.reference import ReferenceEvaluator

from .family import Given

_RNN = ReferenceEvaluator(
    make_node("RNN", ["X", "W", "R", "B", "", "H"], ["Y"], hidden_size=1, activations=["Tanh"])
)
# An imaginary nudge gives a derivative with no cancellation: the complex-step method.
_NUDGE = 1e-20


def expected(g: Given) -> dict[str, Any]:
    steps = len(g.inputs)

    def loss_slope(**nudges: Any) -> float:
        return float(((_states(g, **nudges)[-1] - float(g.target)) ** 2 / 2).imag / _NUDGE)

    return {
        "times": np.arange(steps) + 1,
        "states": _states(g).real,
        "state_gradient": _states(g, start=1)[-1].imag / _NUDGE,
        "deltas": [loss_slope(sums=row) for row in np.eye(steps)[::-1]],
        "weight_gradient": loss_slope(weight=1),
    }


def _states(g: Given, start: int = 0, weight: int = 0, sums: Any = 0) -> np.ndarray:
    """A second input, of weight 1, nudges the weighted sums."""
    nudge = _NUDGE * 1j
    inputs = np.array(g.inputs, float)
    feeds = {
        "X": np.stack([inputs, np.zeros_like(inputs) + nudge * sums], axis=1)[:, None],
        "W": np.array([[[float(g.input_weight), 1]]]),
        "R": np.full((1, 1, 1), float(g.recurrent_weight) + nudge * weight),
        "B": np.array([[float(g.bias), 0]]),
        "H": np.full((1, 1, 1), float(g.initial_state) + nudge * start),
    }
    (states,) = _RNN.run(None, feeds)
    return np.ravel(states)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    u, start = float(g.recurrent_weight), float(g.initial_state)
    if slip == "sigmoid-for-tanh":
        # The sigmoid is (1 + tanh(a / 2)) / 2, so 2h - 1 is the state of a tanh network.
        halved = replace(g, input_weight=g.input_weight / 2, bias=g.bias / 2 + u / 4)
        twin = expected(replace(halved, recurrent_weight=u / 4, initial_state=2 * start - 1))
        return {"states": (1 + twin["states"]) / 2, "state_gradient": twin["state_gradient"]}
    if slip == "state-not-carried":
        return {"states": [_states(replace(g, inputs=[x]))[0].real for x in g.inputs]}
    if slip == "slopes-left-out":
        return {"state_gradient": np.prod(np.full(len(g.inputs), u))}
    right = expected(g)
    # Latest first, as the deltas are.
    after, deltas = right["states"][::-1], np.array(right["deltas"])
    before = np.append(after[1:], start)
    if slip == "weight-once":
        return {"state_gradient": u / np.prod(np.cosh(np.arctanh(after)) ** 2)}
    if slip == "current-state":
        return {"weight_gradient": deltas @ after}
    if slip == "last-step-only":
        return {"weight_gradient": deltas[0] * before[0]}
    # Each slope of tanh is taken at the state instead of the sum.
    distortion = np.cumprod((np.cosh(np.arctanh(after)) / np.cosh(after)) ** 2)
    return {
        "state_gradient": right["state_gradient"] * distortion[-1],
        "deltas": deltas * distortion,
        "weight_gradient": deltas * distortion @ before,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    most = abs(g.recurrent_weight) ** len(g.inputs)
    return {"tanh never enlarges a gradient": abs(step["state_gradient"]) <= most}
