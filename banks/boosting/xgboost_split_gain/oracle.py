import json
from fractions import Fraction
from typing import Any

import numpy as np
import xgboost
from msgspec.structs import replace
from scipy.special import logit

from .family import SPLIT_NAMES, Given

# xgboost works in single precision, so gains this close are tied.
_ROUNDING = 1e-6


def expected(g: Given) -> dict[str, Any]:
    # xgboost's gain has no half, so it is twice ours, and its gamma is doubled too.
    return _answers(g, scale=2)


def _answers(g: Given, scale: int) -> dict[str, Any]:
    rows = range(len(g.labels))
    goes_right = np.array([[i not in left for left in g.left_index_sets] for i in rows], float)
    stumps = [_stump(g, column[:, None], gamma=0) for column in goes_right.T]
    gains = np.array([stump["gain"] / scale for stump in stumps])
    best = int(np.argmax(gains > gains.max() - _ROUNDING))
    leaves = stumps[best]["children"]
    return {
        "rows": np.add(rows, 1),
        "root_gradient": -sum(each["leaf"] * (each["cover"] + g.l2_penalty) for each in leaves),
        "root_hessian": stumps[best]["cover"],
        "gains": gains,
        "best_split": SPLIT_NAMES[best],
        "leaf_weights": [each["leaf"] for each in leaves],
        "split_kept": "children" in _stump(g, goes_right, gamma=scale * (g.gamma + _ROUNDING)),
    }


def _stump(g: Given, features: np.ndarray, gamma: float) -> Any:
    margins = logit(np.array(g.probabilities or [g.probability] * len(g.labels), float))
    data = xgboost.DMatrix(features, g.labels, base_margin=margins, nthread=1)
    settings = {
        "objective": "binary:logistic",
        "tree_method": "exact",
        "max_depth": 1,
        "eta": 1,
        "min_child_weight": 0,
        "base_score": 0.5,
        "lambda": float(g.l2_penalty),
        "gamma": gamma,
        "nthread": 1,
    }
    booster = xgboost.Booster(settings, [data])
    booster.update(data, 0)
    return json.loads(booster.get_dump(with_stats=True, dump_format="json")[0])


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "unit-hessians":
        return {"root_hessian": len(g.labels)}
    if slip == "weight-sign":
        return {"leaf_weights": np.negative(expected(g)["leaf_weights"])}
    if slip == "no-lambda":
        return _answers(replace(g, l2_penalty=Fraction(0)), scale=2)
    return _answers(g, scale=1)


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    shared = np.reshape(step["child_hessians"], (-1, 2)).sum(axis=1)
    charged = max(step["gains"]) - step["gain_minus_gamma"]
    return {
        "each split shares out the node's H": np.allclose(shared, step["root_hessian"]),
        "the best split is charged gamma": abs(charged - g.gamma) < 1e-9,
    }
