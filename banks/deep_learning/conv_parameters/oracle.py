from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from onnx.reference.ops import load_op

from .family import Given

_CONV, _DENSE = load_op("", "Conv"), load_op("", "Gemm")


def expected(g: Given) -> dict[str, Any]:
    image = np.ones((g.channels, g.height, g.width))
    padded = np.pad(image, [(0, 0), (g.padding,) * 2, (g.padding,) * 2])
    bank = np.ones((g.filters, g.channels, g.kernel, g.kernel))
    windows = sliding_window_view(padded, bank.shape[1:])[0, :: g.stride, :: g.stride]
    output = np.empty((*windows.shape[:2], g.filters))
    # With every input and parameter at 1, an output counts the parameters behind it.
    at_one_place = _CONV.eval(bank[:1], bank, np.ones(g.filters))
    one_dense_unit = _DENSE.eval(image.reshape(1, -1), image.reshape(-1, 1), np.ones(1))
    return {
        "output_height": output.shape[0],
        "output_width": output.shape[1],
        "outputs": output.size,
        "conv_parameters": at_one_place.sum(),
        "dense_parameters": one_dense_unit.item() * output.size,
        "multiplications": sum(windows.size for _ in bank),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"sharing saves parameters": step["conv_parameters"] < step["dense_parameters"]}
