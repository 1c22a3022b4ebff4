from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.stats import norm

from .family import Given

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(60)


def expected(g: Given) -> dict[str, Any]:
    """Integrates each belief over the values that beat the best so far."""
    means = np.array(g.means, float)[:, None]
    spreads = np.array(g.standard_deviations, float)[:, None]
    half_range = 6 * spreads
    gains = half_range * (_NODES + 1)
    values = float(g.best_so_far) + (gains if g.goal == "maximise" else -gains)
    mass = norm.pdf(values, means, spreads) * _WEIGHTS * half_range
    chances, improvements = mass.sum(axis=1), (gains * mass).sum(axis=1)
    return {
        "improvement_probabilities": chances,
        "expected_improvements": improvements,
        "best_by_probability": g.names[chances.argmax()],
        "best_by_expected_improvement": g.names[improvements.argmax()],
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "wrong-direction":
        return expected(replace(g, goal="minimise" if g.goal == "maximise" else "maximise"))
    right = expected(g)
    means, spreads = np.array([g.means, g.standard_deviations], float)
    # The standard density at z is the belief's own at the best so far, times its spread.
    density = spreads * norm.pdf(float(g.best_so_far), means, spreads)
    improvements = right["expected_improvements"] - spreads * density
    if slip == "density-unscaled":
        improvements += density
    return {
        "expected_improvements": improvements,
        "best_by_expected_improvement": g.names[improvements.argmax()],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    pairs = zip(step["expected_improvements"], step["mean_gains"], strict=True)
    return {"uncertainty adds to the mean's own gain": all(ei > max(gain, 0) for ei, gain in pairs)}
