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
        "pick_by_least_confidence": _pick(g, doubts, np.argmax)[0],
        "largest_doubt": doubts.max(),
        "pick_by_margin": _pick(g, margins, np.argmin)[0],
        "smallest_margin": margins.min(),
        "entropies": entropies,
        "pick_by_entropy": _pick(g, entropies, np.argmax)[0],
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
    holds = {"no entropy exceeds that of a uniform row": max(step["entropies"]) <= uniform + 1e-12}
    rules = {"least_confidence": "least_confidence", "margin": "margins", "entropy": "entropies"}
    for rule, name in rules.items():
        scores = dict(zip(g.names, step[name], strict=True))
        best = scores[step[f"pick_by_{rule}"]]
        tied = [item for item, score in scores.items() if abs(score - best) < 1e-9]
        named = step.get(f"tied_by_{rule}")
        holds[f"the key names just the ties of {name}"] = named == (tied if tied[1:] else None)
    return holds
