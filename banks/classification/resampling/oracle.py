from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np
from sklearn.utils.class_weight import compute_class_weight

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    """Give every example its own weight, and search for the factor."""
    counts = np.array(g.class_counts)
    classes, rarest = np.arange(len(counts)), counts.argmin()
    labels = np.repeat(classes, counts)
    inverse, mild = 1 / counts[labels], counts[labels] ** -0.5

    def share(factor: int) -> Fraction:
        grown = np.where(classes == rarest, factor * counts, counts)
        return Fraction(int(grown[rarest]), int(grown.sum()))

    return {
        "added": (counts.max() - counts).sum(),
        "dropped": sum(len(labels[labels == k][counts.min() :]) for k in classes),
        "pick_chance": (inverse / inverse.sum())[labels == rarest][0],
        # Drawing an example r times an epoch is, on average, weighting its loss by r.
        "repeats": compute_class_weight("balanced", classes=classes, y=labels)[rarest],
        "in_batch": g.batch_size * np.average(labels == rarest, weights=mild),
        "factor": next(factor for factor in count(1) if share(factor) >= g.wanted_share),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    natural, balanced = min(g.class_counts) / step["size"], 1 / len(g.class_counts)
    return {
        "the mild sampler goes part of the way": natural
        < step["in_batch"] / g.batch_size
        < balanced,
        "the factor reaches the share": step["share_reached"] >= float(g.wanted_share),
    }
