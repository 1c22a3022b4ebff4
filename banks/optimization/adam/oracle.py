from typing import Any

import numpy as np
from onnx import AttributeProto
from onnx.helper import make_attribute_ref, make_node
from onnx.reference import ReferenceEvaluator

from .family import Given

_DOMAIN = "ai.onnx.preview.training"
_NODE = make_node("Adam", [*"RTXGVH"], ["new_X", "new_V", "new_H"], domain=_DOMAIN)
# Given when it runs, as a node would store them in single precision.
_NODE.attribute.extend(
    make_attribute_ref(name, AttributeProto.FLOAT, ref_attr_name=name)
    for name in ("alpha", "beta", "epsilon")
)
_ADAM = ReferenceEvaluator(_NODE, opsets={_DOMAIN: 1})


def expected(g: Given) -> dict[str, Any]:
    steps = _run(g)
    ratio = steps["uncorrected_first_step"] / abs(steps["iterates"][0] - float(g.start))
    return steps | {"fact.uncorrected_ratio": round(ratio, 4)}


def _run(g: Given, slip: str = "") -> dict[str, Any]:
    history = [np.array([g.start, 0, 0], float)]
    for t in range(1, g.steps + 1):
        # ONNX leaves the correction out when the count of steps is 0.
        count = {"no-bias-correction": 0, "stale-correction": 1}.get(slip, t)
        history.append(_stepped(g, history[-1], count, slip))
    iterates, first, second = np.transpose(history[1:])
    return {
        "iterates": iterates,
        "first_moments": first,
        "second_moments": second,
        "uncorrected_first_step": abs(_stepped(g, history[0], 0, slip)[0] - float(g.start)),
    }


def _stepped(g: Given, state: np.ndarray, t: int, slip: str) -> np.ndarray:
    """A state is the iterate and its two moments."""
    loss = np.polynomial.Polynomial.fromroots([float(g.centre)] * 2) * float(g.curvature)
    x, first, second = state[:, None]
    rate, count = np.array(float(g.learning_rate)), np.array(t)
    feeds = {"R": rate, "T": count, "X": x, "G": loss.deriv()(x), "V": first, "H": second}
    share, epsilon = 1 - float(g.beta2) ** t if t else 1, float(g.epsilon)
    # ONNX adds its epsilon to the root of the moment before correction.
    settings = {"alpha": float(g.beta1), "beta": float(g.beta2), "epsilon": epsilon * share**0.5}
    new = np.asarray(_ADAM.run(None, feeds, attributes=settings)).ravel()
    if slip == "no-root":  # ONNX's move, with its denominator exchanged
        corrected = new[2] / share
        new[0] = state[0] + (new[0] - state[0]) * (corrected**0.5 + epsilon) / (corrected + epsilon)
    return new


def slipped(g: Given, slip: str) -> dict[str, Any]:
    return _run(g, slip)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    shortfall = g.learning_rate - abs(step["iterates"][0] - g.start)
    return {
        "the first step's length is the learning rate, but for epsilon": (
            shortfall > 0 if g.epsilon else abs(shortfall) < 1e-9
        )
    }
