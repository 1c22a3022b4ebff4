from typing import Any

import numpy as np
from msgspec.structs import replace

from .family import Given

# A layer is the offsets of its kernel's taps, and its stride.
Layer = tuple[np.ndarray, int]


def expected(g: Given) -> dict[str, Any]:
    layers = [(np.arange(k), s) for k, s in zip(g.kernels, g.strides, strict=True)]
    stacks = [layers[:depth] for depth in range(1, len(layers) + 1)]
    deeper = list(layers)
    while _field(deeper) < g.target:
        deeper.append((np.arange(g.added_kernel), 1))
    taps, stride = layers[-1]
    return {
        "jumps": [_inputs_seen(stack, 1)[0] - _inputs_seen(stack, 0)[0] for stack in stacks],
        "fields": [_field(stack) for stack in stacks],
        "added_layers": len(deeper) - len(layers),
        "dilated_field": _field([*layers[:-1], (taps * g.dilation, stride)]),
    }


def _inputs_seen(layers: list[Layer], unit: int) -> list[int]:
    """Follow every connection of one unit down to the input."""
    seen = {unit}
    for taps, stride in reversed(layers):
        seen = set(np.add.outer(np.array(list(seen)) * stride, taps).ravel().tolist())
    return sorted(seen)


def _field(layers: list[Layer]) -> int:
    seen = _inputs_seen(layers, 0)
    return seen[-1] - seen[0] + 1


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "strides-added":
        return {"jumps": 1 + np.cumsum(np.subtract(g.strides, 1))}
    if slip == "rounded-down":
        # One fewer than it takes to pass the target.
        return {"added_layers": expected(replace(g, target=g.target + 1))["added_layers"] - 1}
    if slip == "span-multiplied":
        wider = replace(g, kernels=[*g.kernels[:-1], g.dilation * g.kernels[-1]])
        return {"dilated_field": expected(wider)["fields"][-1]}
    # Each of the rest gives the fields of some other network.
    spans = [(k - 1) * s + 1 for k, s in zip(g.kernels, g.strides, strict=True)]
    other = {
        "whole-kernel": replace(g, kernels=[k + 1 for k in g.kernels]),
        "own-stride": replace(g, kernels=spans),
        "strides-ignored": replace(g, strides=[1] * len(g.strides)),
    }[slip]
    return {"fields": expected(other)["fields"]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the first layer's field is its kernel": step["fields"][0] == g.kernels[0]}
