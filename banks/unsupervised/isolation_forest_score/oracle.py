from functools import cache
from typing import Any

import numpy as np
from scipy.optimize import brentq
from sklearn.ensemble import IsolationForest

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    # Each further split multiplies the score by the same factor.
    factor = _score_after_one_split(g.sample_size)
    scores = factor ** np.array(g.mean_path_lengths, float)

    def length_scoring(score: float) -> float:
        return float(brentq(lambda length: factor**length - score, 0, 1000))

    return {
        "normaliser": length_scoring(0.5),
        "scores": scores,
        "flags": np.squeeze(scores > float(g.threshold)),
        "flagged": np.sum(scores > float(g.threshold)),
        "cutoff": length_scoring(float(g.threshold)),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right, n = expected(g), g.sample_size
    if slip == "common-log":
        return {"normaliser": right["normaliser"] + 2 * (np.log10(n - 1) - np.log(n - 1))}
    if slip == "no-correction":
        return {"normaliser": right["normaliser"] + 2 * (n - 1) / n}
    if slip == "base-e":
        # With that base, a score falls as far over a path that is shorter by the factor ln 2.
        return {"scores": np.exp(np.log2(right["scores"])), "cutoff": right["cutoff"] * np.log(2)}
    return {"flagged": np.sum(right["scores"] > 0.5), "flags": np.squeeze(right["scores"] > 0.5)}


@cache
def _score_after_one_split(size: int) -> float:
    """Grow a real tree on points that are all alike but one, which any split isolates."""
    points = np.eye(size, 1)
    forest = IsolationForest(n_estimators=1, max_samples=size, random_state=0).fit(points)
    return float(-forest.score_samples(points[:1])[0])


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    pairs = zip(step["scores"], g.mean_path_lengths, strict=True)
    return {
        "only paths shorter than average score over 0.5": all(
            (score > 0.5) == (length < step["normaliser"]) for score, length in pairs
        )
    }
