from typing import Any

import numpy as np
from scipy.stats import entropy

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    p = np.array(g.probabilities, float)
    doubts = np.partition(p, -1)[:, :-1].sum(axis=1)
    margins = np.ptp(np.partition(p, -2)[:, -2:], axis=1)
    entropies = entropy(p, axis=1)
    return {
        "least_confidence": doubts,
        "margins": margins,
        "pick_by_least_confidence": g.names[doubts.argmax()],
        "largest_doubt": doubts.max(),
        "pick_by_margin": g.names[margins.argmin()],
        "smallest_margin": margins.min(),
        "entropies": entropies,
        "pick_by_entropy": g.names[entropies.argmax()],
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    p, right = np.array(g.probabilities, float), expected(g)
    if slip == "bits":
        return {"entropies": entropy(p, base=2, axis=1)}
    if slip == "surest-item":
        name, doubt = _pick(g, right["least_confidence"], np.argmin)
        return {"pick_by_least_confidence": name, "largest_doubt": doubt}
    if slip == "widest-margin":
        name, margin = _pick(g, right["margins"], np.argmax)
    else:
        name, margin = _pick(g, np.ptp(p, axis=1), np.argmin)
    return {"pick_by_margin": name, "smallest_margin": margin}


def _pick(g: Given, scores: np.ndarray, extreme: Any) -> tuple[str, float]:
    """Rounding keeps floats from breaking a tie, which goes to the first."""
    place = extreme(scores.round(9))
    return g.names[place], scores[place]


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    uniform = np.log(len(g.probabilities[0]))
    return {"no entropy exceeds that of a uniform row": max(step["entropies"]) <= uniform + 1e-12}
