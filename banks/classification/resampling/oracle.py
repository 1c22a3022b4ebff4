from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np
from msgspec.structs import replace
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

    least = next(factor for factor in count(1) if share(factor) >= g.wanted_share)
    return {
        "added": (counts.max() - counts).sum(),
        "dropped": sum(len(labels[labels == k][counts.min() :]) for k in classes),
        "pick_chance": (inverse / inverse.sum())[labels == rarest][0],
        # Drawing an example r times an epoch is, on average, weighting its loss by r.
        "repeats": compute_class_weight("balanced", classes=classes, y=labels)[rarest],
        "in_batch": g.batch_size * np.average(labels == rarest, weights=mild),
        "factor": least,
        "share_reached": share(least),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    counts, right = np.array(g.class_counts), expected(g)
    size, rarest = counts.sum(), counts.argmin()
    if slip == "two-classes-only":
        pair = expected(replace(g, class_counts=[max(g.class_counts), min(g.class_counts)]))
        return {"added": pair["added"], "dropped": pair["dropped"]}
    if slip == "new-sizes":
        return {"added": size + right["added"], "dropped": size - right["dropped"]}
    if slip == "class-size-forgotten":
        is_rarest = np.arange(len(counts)) == rarest
        return {"in_batch": g.batch_size * np.average(is_rarest, weights=counts**-0.5)}
    if slip == "total-not-grown":
        shares = (Fraction(m * min(g.class_counts), sum(g.class_counts)) for m in count())
        return {"factor": next(m for m, share in enumerate(shares) if share >= g.wanted_share)}
    if slip == "rounded-down":
        return {"factor": right["factor"] - 1}
    weights = 1 / counts
    chance = weights[rarest] / (weights.sum() if slip == "normalised-over-classes" else 1)
    return {"pick_chance": chance, "repeats": size * chance}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    natural, balanced = min(g.class_counts) / step["size"], 1 / len(g.class_counts)
    enlarged = step["size"] - min(g.class_counts) + step["needed"]
    return {
        "the number needed gives just the share": abs(step["needed"] / enlarged - g.wanted_share)
        < 1e-9,
        "the mild sampler goes part of the way": natural - 1e-9
        < step["in_batch"] / g.batch_size
        < balanced + 1e-9,
        "the factor reaches the share": step["share_reached"] >= float(g.wanted_share),
    }
