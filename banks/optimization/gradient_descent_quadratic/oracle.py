from typing import Any

import numpy as np
from autograd import grad
from msgspec.structs import replace
from scipy.optimize import brentq

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    path = _descent(g)
    limit = brentq(lambda eta: _worst(g, eta) - 1, 1e-6, 1e3)
    best = brentq(
        lambda eta: _worst(g, eta + 1e-9) - _worst(g, eta - 1e-9), 1e-6, limit, xtol=1e-10
    )
    ones = replace(g, start=[1] * len(g.start), steps=1)
    factors = _descent(ones)[1]
    # The curvatures of the coordinates that do not start at 0.
    felt = replace(g, curvatures=[c for c, w in zip(g.curvatures, g.start, strict=True) if w])
    run_limit = brentq(lambda eta: _worst(felt, eta) - 1, 1e-6, 1e3)
    diverges = _worst(felt, float(g.learning_rate)) > 1 + 1e-9
    return {
        **_along(g, path),
        **({} if np.isclose(run_limit, limit) else {"run_limit": run_limit}),
        "factors": factors,
        "start_loss": _loss(path[0], g),
        "stability_limit": limit,
        "diverges": diverges,
        "fact.first_step_misleads": diverges != slipped(g, "first-step-judged")["diverges"],
        "best_learning_rate": best,
        "condition_number": np.linalg.cond(np.diag(np.array(g.curvatures, float))),
        "best_rate": _worst(g, best),
    }


def _loss(w: Any, g: Given) -> Any:
    return (np.array(g.curvatures, float) * w * w).sum() / 2


def _descent(g: Given, stale: bool = False) -> list[np.ndarray]:
    path = [np.array(g.start, float)]
    for _ in range(g.steps):
        path.append(path[-1] - float(g.learning_rate) * grad(_loss)(path[0 if stale else -1], g))
    return path


def _along(g: Given, path: list[np.ndarray]) -> dict[str, Any]:
    return {"iterates": path[1:], "losses": [_loss(w, g) for w in path[1:]]}


def _worst(g: Given, rate: float) -> float:
    """The most that one step can stretch the distance to the minimum."""
    return float(np.abs(1 - rate * np.array(g.curvatures, float)).max())


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "half-ignored":
        return _along(g, _descent(replace(g, curvatures=[2 * each for each in g.curvatures])))
    if slip == "stale-gradient":
        return _along(g, _descent(g, stale=True))
    if slip == "first-step-judged":
        before, after, *_ = (_loss(w, g) for w in _descent(g))
        return {"diverges": bool(after > before + 1e-9)}
    if slip == "flattest-used":
        flat = expected(replace(g, curvatures=[min(g.curvatures)], start=[1]))
        return {name: flat[name] for name in ("stability_limit", "diverges")}
    best = expected(replace(g, curvatures=[max(g.curvatures)], start=[1]))["best_learning_rate"]
    return {"best_learning_rate": best, "best_rate": _worst(g, best)}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the best rate is stable": step["best_learning_rate"] < step["stability_limit"]}
