from bisect import bisect_left
from typing import Any

import numpy as np
from msgspec.structs import replace

from .family import Given

# A layer is the offsets of its kernel's taps, and its stride.
Layer = tuple[range, int]


def expected(g: Given) -> dict[str, Any]:
    layers = [(range(k), s) for k, s in zip(g.kernels, g.strides, strict=True)]
    stacks = [layers[:depth] for depth in range(1, len(layers) + 1)]
    added = [(range(g.added_kernel), 1)]
    dilated = range(0, g.kernels[-1] * g.dilation, g.dilation), g.strides[-1]
    return {
        "jumps": [_ends_seen(stack, 1)[0] - _ends_seen(stack, 0)[0] for stack in stacks],
        "fields": [_field(stack) for stack in stacks],
        "added_layers": bisect_left(
            range(g.target), g.target, key=lambda count: _field(layers + added * count)
        ),
        "dilated_field": _field([*layers[:-1], dilated]),
    }


def _ends_seen(layers: list[Layer], unit: int) -> tuple[int, int]:
    """Follow the outermost connections of one unit down to the input."""
    first = last = unit
    for taps, stride in reversed(layers):
        first, last = first * stride + taps[0], last * stride + taps[-1]
    return first, last


def _field(layers: list[Layer]) -> int:
    first, last = _ends_seen(layers, 0)
    return last - first + 1


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "rounded-down":
        # One fewer than it takes to pass the target.
        return {"added_layers": expected(replace(g, target=g.target + 1))["added_layers"] - 1}
    if slip == "span-multiplied":
        wider = replace(g, kernels=[*g.kernels[:-1], g.dilation * g.kernels[-1]])
        return {"dilated_field": expected(wider)["fields"][-1]}
    # Each of the rest gives the fields of some other network.
    kernels, unstrided = np.array([*g.kernels, g.added_kernel]), [1] * len(g.strides)

    def network(sizes: Any, strides: list[int]) -> dict[str, Any]:
        *own, added = sizes.tolist()
        steps = expected(replace(g, kernels=own, added_kernel=added, strides=strides))
        return {name: value for name, value in steps.items() if name != "jumps"}

    if slip == "strides-added":
        jumps = 1 + np.cumsum(np.subtract([1, *g.strides], 1))
        return network((kernels - 1) * jumps + 1, unstrided) | {"jumps": jumps[1:]}
    if slip == "own-stride":
        return network((kernels - 1) * [*g.strides, 1] + 1, g.strides)
    if slip == "strides-ignored":
        return network(kernels, unstrided)
    return {"fields": network(kernels + 1, g.strides)["fields"]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the first layer's field is its kernel": step["fields"][0] == g.kernels[0]}
