from typing import Any

import numpy as np
from msgspec.structs import replace
from onnx.reference.ops import load_op

from .family import Given

_BATCH, _LAYER = load_op("", "BatchNormalization"), load_op("", "LayerNormalization")


def expected(g: Given) -> dict[str, Any]:
    x = np.array(g.activations, float)
    entry, other = (tuple(index - 1 for index in place) for place in (g.entry, g.other_entry))
    ones = np.ones(x.shape[1])
    affine = float(g.scale) * ones, float(g.shift) * ones
    running = float(g.running_mean) * ones, float(g.running_variance) * ones
    # Never quite 0, as a row or column that is not asked about may be flat.
    epsilon = float(g.epsilon) + 1e-12

    def batch(values: np.ndarray) -> Any:
        # With no momentum, the running statistics that come back are the batch's own.
        settings = {"training_mode": 1, "momentum": 0.0, "epsilon": epsilon}
        return _BATCH.eval(values, *affine, *running, n_outputs=3, **settings)

    def layer(values: np.ndarray) -> Any:
        return _LAYER.eval(values, *affine, n_outputs=3, axis=-1, stash_type=1, epsilon=epsilon)

    by_batch, means, variances = batch(x)
    _, row_means, inverse_spreads = layer(x)
    # ONNX normalises layers in single precision, too coarse where the shift nearly cancels.
    by_layer = _BATCH.eval(
        x.T,
        *(np.full(len(x), each[0]) for each in (*affine, *running)),
        n_outputs=3,
        training_mode=1,
        momentum=0.0,
        epsilon=epsilon,
    )[0].T
    spoilt = x.copy()
    spoilt[other] = np.nan
    steps = {
        "batch_mean": means[entry[1]],
        "batch_variance": variances[entry[1]],
        "batch_output": by_batch[entry],
        "layer_mean": row_means[entry[0], 0],
        "layer_variance": inverse_spreads[entry[0], 0] ** -2 - epsilon,
        "layer_output": by_layer[entry],
        "inference_output": _BATCH.eval(x, *affine, *running, training_mode=0, epsilon=epsilon)[
            entry
        ],
        "enters_batch": np.isnan(batch(spoilt)[0][entry]),
        "enters_layer": np.isnan(layer(spoilt)[0][entry]),
    }
    steps = _defined(g, steps)
    if "batch_output" in steps:
        both = np.array([steps["batch_output"], steps["inference_output"]])
        excess = np.ptp(both) - abs(both).max() / 20
        # At exactly 5%, floating point could go either way.
        if abs(excess) > 1e-6:
            steps["fact.modes_agree"] = excess < 0
    return steps


def _defined(g: Given, steps: dict[str, Any]) -> dict[str, Any]:
    """Without the outputs that would divide by 0."""
    x = np.array(g.activations, float)
    lines = {"batch_output": x[:, g.entry[1] - 1], "layer_output": x[g.entry[0] - 1]}
    flat = [name for name, line in lines.items() if not (g.epsilon or np.ptp(line))]
    return {name: value for name, value in steps.items() if name not in flat}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    x = np.array(g.activations, float)
    if slip == "axes-swapped":
        wrong = expected(
            replace(g, activations=x.T, entry=g.entry[::-1], other_entry=g.other_entry[::-1])
        )
        if {"batch_output", "layer_output"} <= wrong.keys():
            return wrong
        # The working stops where it divides by 0.
        return {name: wrong[name] for name in ("batch_mean", "batch_variance")}
    if slip == "no-scale-or-shift":
        return expected(replace(g, scale=1, shift=0))
    if slip == "batch-at-inference":
        return {"inference_output": expected(g)["batch_output"]}
    column, row = x[:, g.entry[1] - 1], x[g.entry[0] - 1]
    if slip == "sample-variance":
        lines = {"batch_variance": column, "layer_variance": row}
        return {name: line.var(ddof=1) for name, line in lines.items() if len(line) > 1}

    def without_root(mean: Any, variance: Any) -> Any:
        """The layer takes a root, so it is handed the square."""
        stored = replace(g, running_mean=mean, running_variance=(variance + g.epsilon) ** 2)
        return expected(replace(stored, epsilon=0))["inference_output"]

    outputs = {
        "batch_output": without_root(column.mean(), column.var()),
        "layer_output": without_root(row.mean(), row.var()),
        "inference_output": without_root(g.running_mean, g.running_variance),
    }
    return _defined(g, outputs)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"no other entry enters both": not (step["enters_batch"] and step["enters_layer"])}
