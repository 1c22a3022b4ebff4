from typing import Any

import numpy as np
from msgspec.structs import replace
from onnx.reference.ops import load_op
from sklearn import config_context
from sklearn.neural_network import MLPRegressor

from .family import Given

_DENSE, _RELU = load_op("", "Gemm"), load_op("", "Relu")


def expected(g: Given) -> dict[str, Any]:
    return _trained(g, "relu")


def _trained(g: Given, activation: str) -> dict[str, Any]:
    """The gradients are read off a plain step that scikit-learn takes."""
    x, y, rate = np.array([g.inputs], float), [float(g.target)], float(g.learning_rate)
    inner, outer = np.array(g.hidden_weights, float).T, np.array([g.output_weights], float).T
    biases = np.array(g.hidden_biases, float)
    model = MLPRegressor(
        hidden_layer_sizes=len(biases),
        activation=activation,
        solver="sgd",
        alpha=0,
        momentum=0,
        learning_rate_init=rate,
        random_state=0,
    )
    with config_context(skip_parameter_validation=True, assume_finite=True):
        # The first step only builds the network, whose parameters are then replaced.
        model.partial_fit(x, y)
        model.coefs_ = [inner.copy(), outer.copy()]
        model.intercepts_ = [biases.copy(), np.array([g.output_bias], float)]
        output = model.predict(x)[0]
        model.partial_fit(x, y)
    sums = _DENSE.eval(x, inner, biases)[0]
    return {
        "hidden": _RELU.eval(sums) if activation == "relu" else sums,
        "output": output,
        "loss": model.loss_,
        "hidden_gradient": (inner - model.coefs_[0]).T / rate,
        "new_biases": model.intercepts_[0],
        "output_gradient": (outer - model.coefs_[1])[:, 0] / rate,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "biases-left-out":
        unbiased = expected(replace(g, hidden_biases=[0] * len(g.hidden_biases)))
        return {name: unbiased[name] for name in ("hidden", "output", "loss")}
    if slip == "no-relu":
        return _trained(g, "identity")
    if slip == "rate-left-out":
        return expected(replace(g, learning_rate=1))
    right = expected(g)
    error = right["output"] - float(g.target)
    if slip == "no-half":
        return {"loss": error**2}
    if slip == "error-reversed":
        return expected(replace(g, target=right["output"] + error))
    # The last two send the right error back through another network.
    if slip == "relu-slope-ignored":
        other, activation = g, "identity"
    else:
        other, activation = replace(g, output_weights=[1] * len(g.output_weights)), "relu"
    target = _trained(other, activation)["output"] - error
    wrong = _trained(replace(other, target=target), activation)
    return {name: wrong[name] for name in ("hidden_gradient", "new_biases")}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    units = zip(step["hidden"], step["hidden_gradient"], strict=True)
    return {"a unit that is off learns nothing": all(h > 0 or not any(row) for h, row in units)}
