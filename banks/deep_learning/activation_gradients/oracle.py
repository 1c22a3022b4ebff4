from collections.abc import Callable
from functools import cache
from typing import Any

import autograd.numpy as np
from autograd import grad, value_and_grad
from autograd.scipy.special import expit
from msgspec.structs import replace
from onnx.reference.ops import load_op
from scipy.optimize import minimize
from scipy.stats import logistic

from .family import Given

_RELU = load_op("", "Relu")


def expected(g: Given) -> dict[str, Any]:
    weights, levels = np.array(g.weights, float), np.array(g.pre_activations, float)
    return {
        # The sigmoid is the logistic distribution function, so its slope is that density.
        "sigmoid_slopes": logistic.pdf(levels),
        "sigmoid_gradient": _gradient(expit, weights, levels),
        "tanh_gradient": _gradient(np.tanh, weights, levels),
        "relu_gradient": _gradient(lambda z: np.maximum(z, 0), weights, levels),
        "bound": _largest_gradient(g.depth, float(g.weight_limit)),
        "sparsity": np.mean(_RELU.eval(np.array(g.wide_layer, float)) == 0),
    }


def _gradient(activation: Callable[[Any], Any], weights: Any, levels: Any) -> Any:
    """Differentiate a real chain, whose biases give these pre-activations at the input 0."""
    arriving = [0.0, *map(activation, levels[:-1])]

    def chain(h: Any) -> Any:
        for weight, level, usual in zip(weights, levels, arriving, strict=True):
            h = activation(weight * h + (level - weight * usual))
        return h

    return grad(chain)(0.0)


@cache
def _largest_gradient(depth: int, limit: float) -> float:
    """Search over every weight and pre-activation of a sigmoid chain."""
    found = minimize(
        value_and_grad(lambda both: -np.log(_gradient(expit, both[:depth], both[depth:]))),
        np.full(2 * depth, limit / 2),
        jac=True,
        bounds=[(limit / 100, limit)] * depth + [(-8, 8)] * depth,
    )
    return float(np.exp(-found.fun))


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
