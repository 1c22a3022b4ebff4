from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.linear_model._sgd_fast import Hinge
from sklearn.metrics import hinge_loss

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    w, b = np.array(g.weights, float), float(g.bias)
    scores = np.array(g.points, float) @ w + b
    with config_context(skip_parameter_validation=True, assume_finite=True):
        mean_loss = hinge_loss(g.labels, scores)
    places = np.array(["wrong-side", "inside-margin", "on-margin", "outside"])
    return {
        "margin_width": _distance(w, b + 1, _shortest_move(w, 1 - b)),
        "positions": places[np.digitize(scores * g.labels, [-1e-9, 1 - 1e-9, 1 + 1e-9])],
        # The label is folded into the score, as this call's order of arguments is not public.
        "hinge_losses": [Hinge(1.0).py_loss(margin, 1.0) for margin in scores * g.labels],
        "objective": w @ w / 2 + float(g.cost) * len(scores) * mean_loss,
        "distance": _distance(w, b, np.array(g.distance_point, float)),
    }


def _shortest_move(w: np.ndarray, change: float) -> np.ndarray:
    """Least squares returns the shortest move that changes the score by this much."""
    return np.asarray(np.linalg.lstsq(w[None], [change], rcond=None)[0])


def _distance(w: np.ndarray, b: float, point: np.ndarray) -> float:
    return float(np.linalg.norm(_shortest_move(w, -(w @ point + b))))


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    pairs = zip(step["positions"], step["hinge_losses"], strict=True)
    return {
        "just the misclassified points lose more than 1": all(
            (place == "wrong-side") == (loss > 1) for place, loss in pairs
        )
    }
