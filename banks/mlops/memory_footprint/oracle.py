from typing import Any

import numpy as np

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    # A broadcast array reports its full size without taking the memory.
    double = np.broadcast_to(np.float64(0), (g.rows, g.columns))
    single = np.broadcast_to(np.float32(0), (g.rows, g.columns))
    free = float(g.memory_gb) * 1e9
    sizes = {"both": double.nbytes, "float32-only": single.nbytes}
    return {
        "float64_gb": double.nbytes / 1e9,
        "float32_gb": single.nbytes / 1e9,
        "verdict": next((name for name, size in sizes.items() if size <= free), "neither"),
        "chunk_float64_mb": double[: g.chunk_rows].nbytes / 1e6,
        "chunks": len(range(0, g.rows, g.chunk_rows)),
        "most_million_rows": free / single[0].nbytes / 1e6,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    too_many = g.rows > step["most_million_rows"] * 1e6
    return {
        "nothing fits just when there are too many rows": too_many == (step["verdict"] == "neither")
    }
