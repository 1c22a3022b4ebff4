from typing import Any

import numpy as np
from msgspec.structs import replace
from onnx.reference.ops import load_op
from scipy.stats import bernoulli

from .family import Given

_DROPOUT, _DENSE = load_op("", "Dropout"), load_op("", "Gemm")
# Enough for the seeded stream to hold every mask of four units, at each drawn probability.
_PASSES = 2000


def expected(g: Given) -> dict[str, Any]:
    """ONNX draws its own masks, so run many passes, and pick out the one with the given mask."""
    h, p = np.array(g.activations, float), float(g.drop_probability)

    def run(activations: np.ndarray, training: bool = True) -> Any:
        rows = np.tile(activations, (_PASSES, 1))
        thinned, masks = _DROPOUT.eval(rows, np.array(p), np.array(training), seed=0, n_outputs=2)
        outputs = _DENSE.eval(thinned, np.array(g.weights, float)[:, None], np.array(float(g.bias)))
        return thinned, masks, outputs[:, 0]

    thinned, masks, outputs = run(h)
    ours = np.flatnonzero((masks == g.mask).all(axis=1))[0]
    _, distinct = np.unique(masks @ 2 ** np.arange(len(h)), return_index=True)
    chances = bernoulli.pmf(~masks[distinct], p).prod(axis=1)
    return {
        "thinned": thinned[ours],
        "training_output": outputs[ours],
        # The output is linear in each activation, so a difference is exact.
        "gradient": [run(h + unit)[2][ours] - outputs[ours] for unit in np.eye(len(h))],
        "test_output": run(h, training=False)[2][0],
        "variance": np.cov(outputs[distinct], aweights=chances, ddof=0),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    keep = 1 - g.drop_probability
    if slip == "keep-for-drop":
        return expected(replace(g, drop_probability=keep))
    if slip == "mask-forgotten":
        return {"gradient": expected(replace(g, mask=[1] * len(g.mask)))["gradient"]}
    shrunk = expected(replace(g, activations=[keep * h for h in g.activations]))
    if slip == "scaled-twice":
        return {"test_output": shrunk["test_output"]}
    # In training, shrinking the activations first undoes the layer's rescaling.
    unscaled = {name: shrunk[name] for name in ("thinned", "training_output", "variance")}
    return unscaled | {"gradient": np.array(g.weights, float) * g.mask}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    pairs = zip(g.mask, step["gradient"], strict=True)
    return {"a dropped unit gets no gradient": all(kept or slope == 0 for kept, slope in pairs)}
