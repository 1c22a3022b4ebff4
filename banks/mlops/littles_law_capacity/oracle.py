from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import brentq

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    workers = _fewest(g, g.arrival_rate)
    is_nearly_full = _fewest(g, g.arrival_rate * Fraction("1.05")) > workers
    return _served_by(g, workers) | {"fact.is_nearly_full": is_nearly_full}


def _fewest(g: Given, load: Fraction) -> int:
    return next(c for c in count(1) if load / c <= g.target_utilisation * g.worker_rate)


def _served_by(g: Given, workers: int) -> dict[str, Any]:
    def busy_share(rate: float) -> float:
        """A worker is busy for as long as it holds one of its own requests."""
        return _mean_occupancy(rate / workers, 1 / float(g.worker_rate))

    load, limit = float(g.arrival_rate), float(g.target_utilisation)
    highest = brentq(lambda rate: busy_share(rate) - limit, load / 2, 2 * load / busy_share(load))
    return {
        "in_flight": _mean_occupancy(load, float(g.time_in_system)),
        "workers": workers,
        "utilisation": busy_share(load),
        "spare_rate": highest - load,
    }


def _mean_occupancy(rate: float, stay: float) -> float:
    """Simulate evenly spaced arrivals, and average the number present between two of them."""
    gap = 1 / rate
    departures = stay - np.arange(0, stay, gap)
    return float(np.minimum(departures, gap).sum() / gap)


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "ms-as-seconds":
        return {"in_flight": _mean_occupancy(float(g.arrival_rate), float(1000 * g.time_in_system))}
    if slip == "target-ignored":
        return expected(replace(g, target_utilisation=1))
    if slip == "one-worker":
        return {"utilisation": _mean_occupancy(float(g.arrival_rate), 1 / float(g.worker_rate))}
    # Rounding down shows only where it leaves one worker too few.
    return _served_by(g, expected(g)["workers"] - 1)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the utilisation is within the limit": step["utilisation"] <= g.target_utilisation + 1e-12,
        "less than one worker's rate is spare": 0 <= step["spare_rate"] < step["usable_rate"],
    }
