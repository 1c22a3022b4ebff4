from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.optimize import linprog
from sklearn import config_context
from sklearn.metrics import hinge_loss

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    """Solves the soft-margin programme for its slack variables, with the hyperplane held fixed."""
    w, b = np.array(g.weights, float), float(g.bias)
    margins = (np.array(g.points, float) @ w + b) * g.labels
    costs = np.full(len(margins), float(g.cost))
    cheapest: Any = linprog(costs, A_ub=-np.eye(len(margins)), b_ub=margins - 1)
    width = _distance(w, b + 1, _shortest_move(w, 1 - b))
    return {
        "margin_width": width,
        "numbers": np.arange(len(margins)) + 1,
        "positions": list(map(_place, cheapest.x, cheapest.ineqlin.residual)),
        "hinge_losses": cheapest.x,
        # The penalty is found from the measured width, not from the weights.
        "objective": 2 / width**2 + cheapest.fun,
        "distance": _distance(w, b, np.array(g.distance_point, float)),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    w, b = np.array(g.weights, float), float(g.bias)
    if slip == "half-width":
        return {"margin_width": _distance(w, b, _shortest_move(w, 1 - b))}
    if slip == "label-ignored":
        return expected(replace(g, labels=[1] * len(g.labels)))
    if slip == "no-half":
        return {"objective": expected(g)["objective"] + w @ w / 2}
    return {"distance": abs(np.array(g.distance_point, float) @ w + b)}


def _place(slack: float, room_to_spare: float) -> str:
    if slack > 1e-9:
        return "wrong-side" if slack > 1 + 1e-9 else "inside-margin"
    return "outside" if room_to_spare > 1e-9 else "on-margin"


def _shortest_move(w: np.ndarray, change: float) -> np.ndarray:
    """Least squares returns the shortest move that changes the score by this much."""
    return np.asarray(np.linalg.lstsq(w[None], [change], rcond=None)[0])


def _distance(w: np.ndarray, b: float, point: np.ndarray) -> float:
    return float(np.linalg.norm(_shortest_move(w, -(w @ point + b))))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    pairs = zip(step["positions"], step["hinge_losses"], strict=True)
    with config_context(skip_parameter_validation=True, assume_finite=True):
        mean_loss = hinge_loss(g.labels, step["scores"])
    return {
        "the mean loss is scikit-learn's": np.isclose(np.mean(step["hinge_losses"]), mean_loss),
        "just the misclassified points lose more than 1": all(
            (place == "wrong-side") == (loss > 1) for place, loss in pairs
        ),
    }
