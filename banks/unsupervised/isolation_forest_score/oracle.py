from typing import Any

import numpy as np
from scipy.stats import expon
from sklearn.ensemble._iforest import _average_path_length

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    normaliser = _average_path_length([g.sample_size])[0]
    lengths = np.array(g.mean_path_lengths, float)
    # The score is the survival function of an exponential distribution whose median is c(n).
    scale = normaliser / expon.ppf(0.5)
    cutoff = expon.isf(float(g.threshold), scale=scale)
    return {
        "normaliser": normaliser,
        "scores": expon.sf(lengths, scale=scale),
        "flagged": np.sum(lengths < cutoff),
        "cutoff": cutoff,
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    pairs = zip(step["scores"], g.mean_path_lengths, strict=True)
    return {
        "only paths shorter than average score over 0.5": all(
            (score > 0.5) == (length < step["normaliser"]) for score, length in pairs
        )
    }
