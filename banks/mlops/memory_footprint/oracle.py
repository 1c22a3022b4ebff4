from typing import Any

import numpy as np
from msgspec.structs import replace

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _measured(g, mb=10**6, gb=10**9)


def _measured(g: Given, mb: int, gb: int) -> dict[str, Any]:
    # A broadcast array reports its full size without taking the memory.
    double = np.broadcast_to(np.float64(0), (g.rows, g.columns))
    single = np.broadcast_to(np.float32(0), (g.rows, g.columns))
    free = float(g.memory_gb) * gb
    sizes = {"both": double.nbytes, "float32-only": single.nbytes}
    return {
        "float64_gb": double.nbytes / gb,
        "float32_gb": single.nbytes / gb,
        "verdict": next((name for name, size in sizes.items() if size <= free), "neither"),
        "chunk_float64_mb": double[: g.chunk_rows].nbytes / mb,
        "chunks": len(range(0, g.rows, g.chunk_rows)),
        "most_million_rows": free / single[0].nbytes / 1e6,
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "bits-as-bytes":
        # As if every value were eight.
        return expected(replace(g, columns=8 * g.columns))
    if slip == "binary-units":
        return _measured(g, mb=2**20, gb=2**30)
    if slip == "one-column":
        return {"chunk_float64_mb": expected(replace(g, columns=1))["chunk_float64_mb"]}
    return {"chunks": len(range(g.chunk_rows, g.rows + 1, g.chunk_rows))}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    too_many = g.rows > step["most_million_rows"] * 1e6
    return {
        "nothing fits just when there are too many rows": too_many == (step["verdict"] == "neither")
    }
