import cmath
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from msgspec.structs import replace
from onnx.reference.ops import load_op
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import logistic

from .family import Given

_RELU = load_op("", "Relu")
# An imaginary nudge gives a derivative with no cancellation: the complex-step method.
_NUDGE = 1e-40


def expected(g: Given) -> dict[str, Any]:
    weights, levels = np.array(g.weights, float), np.array(g.pre_activations, float)
    weight, level = _steepest_unit(float(g.weight_limit))
    return {
        # The sigmoid is the logistic distribution function, so its slope is that density.
        "sigmoid_slopes": logistic.pdf(levels),
        "sigmoid_gradient": _gradient(_sigmoid, weights, levels),
        "tanh_gradient": _gradient(cmath.tanh, weights, levels),
        "relu_slopes": np.sign(_RELU.eval(levels)),
        "relu_gradient": _gradient(lambda z: z if z.real > 0 else 0j, weights, levels),
        "bound": _gradient(_sigmoid, [weight] * g.depth, [level] * g.depth),
        "sparsity": np.mean(_RELU.eval(np.array(g.wide_layer, float)) == 0),
    }


def _sigmoid(z: complex) -> complex:
    return (1 + cmath.tanh(z / 2)) / 2


def _gradient(activation: Callable[[complex], complex], weights: Any, levels: Any) -> float:
    """Differentiate a real chain, whose biases give these pre-activations at the input 0."""
    h, usual = complex(0, _NUDGE), 0.0
    for weight, level in zip(weights, levels, strict=True):
        h = activation(weight * (h - usual) + level)
        usual = h.real
    return h.imag / _NUDGE


@cache
def _steepest_unit(limit: float) -> Any:
    """Search over a sigmoid unit's weight and pre-activation. Each unit of a chain is free."""

    def flatness(both: Any) -> float:
        return -float(np.log(_gradient(_sigmoid, both[:1], both[1:])))

    return minimize(flatness, np.array([limit / 2, 1]), bounds=[(limit / 100, limit), (-8, 8)]).x


def slipped(g: Given, slip: str) -> dict[str, Any]:
    weights, levels = np.array(g.weights, float), np.array(g.pre_activations, float)
    if slip == "input-for-output":
        slopes = levels - levels**2
        return {"sigmoid_slopes": slopes, "sigmoid_gradient": np.prod(weights * slopes)}
    if slip == "weights-left-out":
        return expected(replace(g, weights=[1] * len(weights)))
    if slip == "tanh-not-squared":
        return {"tanh_gradient": np.prod(weights * (1 - np.tanh(levels)))}
    if slip == "relu-output":
        return {"relu_gradient": np.prod(weights * _RELU.eval(levels))}
    if slip == "slope-of-half":
        return {"bound": np.prod(np.full(g.depth, float(g.weight_limit) * expit(0.0)))}
    return {"sparsity": np.mean(_RELU.eval(np.array(g.wide_layer, float)) != 0)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"no sigmoid slope is over a quarter": max(step["sigmoid_slopes"]) <= 0.25}
