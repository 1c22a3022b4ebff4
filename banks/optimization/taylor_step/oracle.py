from typing import Any

import numpy as np
from autograd import grad
from scipy.optimize import brentq

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    form = np.array([[g.squares[0], g.cross], [0, g.squares[1]]], float)
    start, rate = np.array(g.start, float), float(g.learning_rate)

    def loss(w: Any) -> Any:
        return w @ form @ w + float(g.constant)

    gradient = grad(loss)(start)

    def after(size: float) -> Any:
        return loss(start - size * gradient)

    tangent = np.polynomial.Polynomial([after(0), grad(after)(0.0)])
    return {
        "loss": loss(start),
        "gradient": gradient,
        "predicted": tangent(rate),
        "actual": after(rate),
        "loss_falls": bool(after(rate) < after(0) - 1e-9),
        "halved_miss": after(rate / 2) - tangent(rate / 2),
        "rate_limit": brentq(lambda size: after(size) - after(0), 1e-4, 100),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "a convex loss lies above its tangent": step["actual"] > step["predicted"],
        "the loss falls just under the limit": (
            step["loss_falls"] == (g.learning_rate < step["rate_limit"])
        ),
    }
