from typing import Any

import numpy as np

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    latencies = np.array(g.latencies, float)
    # Where the rank is whole, float noise could push NumPy on to the next one.
    levels = np.array(g.percentiles, float) - 1e-9
    return {
        "mean": latencies.mean(),
        "ranks": np.percentile(np.arange(len(latencies)) + 1, levels, method="inverted_cdf"),
        "values": np.percentile(latencies, levels, method="inverted_cdf"),
        "faster": np.searchsorted(np.sort(latencies), latencies.mean()),
        "fact.is_skewed": np.percentile(latencies, 70 - 1e-9, method="inverted_cdf")
        < latencies.mean(),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    latencies = np.array(g.latencies, float)
    n = len(latencies)
    if slip == "rounded-down":
        return {"ranks": [max(k for k in range(n + 1) if 100 * k <= p * n) for p in g.percentiles]}
    if slip == "not-sorted":
        return {"values": latencies[expected(g)["ranks"].astype(int) - 1]}
    if slip == "interpolated":
        levels = np.array(g.percentiles, float)
        return {"values": np.interp(levels, np.linspace(0, 100, n), np.sort(latencies))}
    return {"faster": np.sum(np.arange(n) < np.median(np.arange(n)))}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    n = len(g.latencies)
    return {
        "each percentile is the smallest latency that covers its share": all(
            sum(x < value for x in g.latencies)
            < p * n / 100
            <= sum(x <= value for x in g.latencies)
            for p, value in zip(g.percentiles, step["values"], strict=True)
        )
    }
