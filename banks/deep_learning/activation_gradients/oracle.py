from collections.abc import Callable
from typing import Any

import autograd.numpy as np
from autograd import elementwise_grad, grad
from autograd.scipy.special import expit

from .family import Given

_GRID = np.linspace(-5, 5, 1001)
_STEEPEST_AT = _GRID[np.argmax(elementwise_grad(expit)(_GRID))]


def expected(g: Given) -> dict[str, Any]:
    weights, levels = np.array(g.weights, float), np.array(g.pre_activations, float)
    return {
        "sigmoid_slopes": elementwise_grad(expit)(levels),
        "sigmoid_gradient": _gradient(expit, weights, levels),
        "tanh_gradient": _gradient(np.tanh, weights, levels),
        "relu_gradient": _gradient(_relu, weights, levels),
        "bound": _gradient(expit, [float(g.weight_limit)] * g.depth, [_STEEPEST_AT] * g.depth),
        "sparsity": np.mean(_relu(np.array(g.wide_layer, float)) == 0),
    }


def _relu(z: Any) -> Any:
    return z * (z > 0)


def _gradient(activation: Callable[[Any], Any], weights: Any, levels: Any) -> float:
    """Differentiate a real chain, whose biases give these pre-activations at the input 0."""
    arriving = [0.0, *map(activation, levels[:-1])]

    def chain(h: Any) -> Any:
        for weight, level, usual in zip(weights, levels, arriving, strict=True):
            h = activation(weight * h + (level - weight * usual))
        return h

    return float(grad(chain)(0.0))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"no sigmoid slope is over a quarter": max(step["sigmoid_slopes"]) <= 0.25}
