from typing import Any

import numpy as np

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


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the first layer's field is its kernel": step["fields"][0] == g.kernels[0]}
