from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view
from onnx.reference.ops import load_op

from .family import Given

_CONV, _DENSE = load_op("", "Conv"), load_op("", "Gemm")


def expected(g: Given) -> dict[str, Any]:
    return _counts(g, (g.padding, g.padding))


def _counts(g: Given, padding: tuple[int, int], first: int = 0, bias: int = 1) -> dict[str, Any]:
    image = np.ones((g.channels, g.height, g.width))
    padded = np.pad(image, [(0, 0), padding, padding])
    bank = np.ones((g.filters, g.channels, g.kernel, g.kernel))
    windows = sliding_window_view(padded, bank.shape[1:])[0, first :: g.stride, first :: g.stride]
    output = np.empty((*windows.shape[:2], g.filters))
    # With every input and parameter at 1, an output counts the parameters behind it.
    at_one_place = _CONV.eval(bank[:1], bank, bias * np.ones(g.filters))
    one_dense_unit = _DENSE.eval(image.reshape(1, -1), image.reshape(-1, 1), bias * np.ones(1))
    return {
        "output_height": output.shape[0],
        "output_width": output.shape[1],
        "outputs": output.size,
        "conv_parameters": at_one_place.sum(),
        "dense_parameters": one_dense_unit.item() * output.size,
        "multiplications": sum(windows.size for _ in bank),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "padded-once":
        return _counts(g, (g.padding, 0))
    if slip == "rounded-up":
        # Just enough room for a window that overhangs.
        return _counts(g, (g.padding, g.padding + g.stride - 1))
    if slip == "first-position-missed":
        return _counts(g, (g.padding, g.padding), first=g.stride)
    if slip == "no-biases":
        return _counts(g, (g.padding, g.padding), bias=0)
    if slip == "channels-left-out":
        flat = expected(replace(g, channels=1))
        return {name: flat[name] for name in ("conv_parameters", "multiplications")}
    right = expected(g)
    return {"multiplications": right["multiplications"] + right["outputs"]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    is_small = g.height * g.width <= g.kernel**2
    saves = step["conv_parameters"] < step["dense_parameters"]
    return {"sharing saves parameters on an input larger than the kernel": saves or is_small}
