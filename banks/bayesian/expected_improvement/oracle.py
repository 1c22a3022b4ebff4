from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.stats import norm

from .family import Given

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(60)


def expected(g: Given) -> dict[str, Any]:
    """Integrates each belief over the values that beat the best so far."""
    better = 1 if g.goal == "maximise" else -1
    margins = better * np.array([[mean - g.best_so_far] for mean in g.means], float)
    spreads = _spreads(g)[:, None]
    start = np.clip(-margins / spreads, -9, 9)
    half_range = (9 - start) / 2
    deviations = start + half_range * (_NODES + 1)
    mass = norm.pdf(deviations) * _WEIGHTS * half_range * (_is_unsure(g)[:, None] | (margins > 0))
    chances, improvements = mass.sum(axis=1), ((margins + spreads * deviations) * mass).sum(axis=1)
    answers = {"improvement_probabilities": chances, "expected_improvements": improvements}
    choices = _choice(g, "best_by_probability", chances)
    choices |= _choice(g, "best_by_expected_improvement", improvements)
    if not choices:
        return answers
    likeliest, greatest = (g.standard_deviations[g.names.index(each)] for each in choices.values())
    return answers | choices | {"fact.is_wider": greatest > likeliest}


def _is_unsure(g: Given) -> np.ndarray:
    return np.array(g.standard_deviations, bool)


def _spreads(g: Given) -> np.ndarray:
    """A known value is a very narrow belief."""
    return np.array([each or 1e-12 for each in g.standard_deviations], float)


def _choice(g: Given, name: str, scores: np.ndarray) -> dict[str, str]:
    return {name: g.names[scores.round(10).argmax()]} if len(g.names) > 1 else {}


def shortcuts(g: Given) -> dict[str, dict[str, Any]]:
    better = max if g.goal == "maximise" else min
    guesses = {
        "the better mean wins": g.means.index(better(g.means)),
        "the smaller spread wins": g.standard_deviations.index(min(g.standard_deviations)),
    }
    return {rule: {"best_by_probability": g.names[i]} for rule, i in guesses.items()}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "wrong-direction":
        return expected(replace(g, goal="minimise" if g.goal == "maximise" else "maximise"))
    right = expected(g)
    means, spreads = np.array(g.means, float), _spreads(g)
    # The standard density at z is the belief's own at the best so far, times its spread.
    density = spreads * norm.pdf(float(g.best_so_far), means, spreads) * _is_unsure(g)
    improvements = right["expected_improvements"] - spreads * density
    if slip == "density-unscaled":
        improvements += density
    choice = _choice(g, "best_by_expected_improvement", improvements)
    return {"expected_improvements": improvements} | choice


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    pairs = zip(step["expected_improvements"], step["mean_gains"], strict=True)
    return {"EI is at least the mean's own gain": all(ei >= max(gain, 0) for ei, gain in pairs)}
