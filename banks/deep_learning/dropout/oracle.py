from itertools import product
from typing import Any

import autograd.numpy as np
from autograd import grad
from onnx.reference.ops import load_op
from scipy.stats import bernoulli

from .family import Given

_DROPOUT = load_op("", "Dropout")


def expected(g: Given) -> dict[str, Any]:
    h, w, mask = (np.array(each, float) for each in (g.activations, g.weights, g.mask))
    p, bias = float(g.drop_probability), float(g.bias)
    # ONNX draws its own mask, so take only the factor that it gives to a survivor.
    factor = _DROPOUT.eval(np.ones(200), np.array(p), np.array(True), seed=0).max()

    def output(activations: Any, masks: Any) -> Any:
        return np.dot(activations * masks * factor, w) + bias

    every_mask = np.array(list(product((0, 1), repeat=len(h))))
    chances = bernoulli.pmf(1 - every_mask, p).prod(axis=1)
    outputs = output(h, every_mask)
    return {
        "thinned": h * mask * factor,
        "training_output": output(h, mask),
        "gradient": grad(output)(h, mask),
        "test_output": chances @ outputs,
        "variance": np.cov(outputs, aweights=chances, ddof=0),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    pairs = zip(g.mask, step["gradient"], strict=True)
    return {"a dropped unit gets no gradient": all(kept or slope == 0 for kept, slope in pairs)}
