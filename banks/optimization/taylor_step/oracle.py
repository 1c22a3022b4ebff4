from collections.abc import Callable
from typing import Any

import numpy as np
from autograd import grad
from msgspec.structs import replace
from scipy.optimize import brentq

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    gradient = _gradient(g)
    start, rate, after = np.array(g.start, float), float(g.learning_rate), _along(g, gradient)
    tangent = np.polynomial.Polynomial([after(0), grad(after)(0.0)])
    curves_up = bool(after(100) > after(0))
    return {
        "loss": _loss(start, g),
        "gradient": gradient,
        "predicted": tangent(rate),
        **_outcome(after, rate),
        "miss": after(rate) - tangent(rate),
        "halved_miss": after(rate / 2) - tangent(rate / 2),
        "fact.curves_up": curves_up,
        "fact.is_bowl": bool(np.linalg.eigvalsh(_form(g) + _form(g).T).round(9).min() >= 0),
        **({"rate_limit": brentq(lambda t: after(t) - after(0), 1e-4, 100)} if curves_up else {}),
    }


def _form(g: Given) -> np.ndarray:
    form = np.diag(np.array(g.squares, float))
    form[np.triu_indices(len(form), 1)] = [g.cross, *g.other_crosses]
    return form


def _loss(w: Any, g: Given) -> Any:
    return w @ _form(g) @ w + float(g.constant)


def _gradient(g: Given) -> Any:
    return grad(_loss)(np.array(g.start, float), g)


def _along(g: Given, direction: np.ndarray) -> Callable[[Any], Any]:
    """The loss after a step against this direction, by the step's learning rate."""
    return lambda size: _loss(np.array(g.start, float) - size * direction, g)


def _outcome(after: Callable[[Any], Any], rate: float) -> dict[str, Any]:
    return {"actual": after(rate), "loss_falls": bool(after(rate) < after(0) - 1e-9)}


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "linear-miss":
        return {"halved_miss": expected(g)["miss"] / 2}
    if slip == "cross-term-dropped":
        return {"gradient": _gradient(replace(g, cross=0, other_crosses=[]))}
    gradient, rate = _gradient(g), float(g.learning_rate)
    # Along the unit vector, the slope is the gradient's length and not its square.
    after = _along(g, -gradient if slip == "uphill" else gradient / np.linalg.norm(gradient))
    predicted = {"predicted": after(0) + rate * grad(after)(0.0)}
    return predicted | _outcome(after, rate) if slip == "uphill" else predicted


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "a loss that curves up lies above its tangent": (
            (step["actual"] > step["predicted"]) == step["fact.curves_up"]
        ),
        "the loss falls just under the limit": (
            step["loss_falls"] == (g.learning_rate < step.get("rate_limit", np.inf))
        ),
    }
