import json
from typing import Any

import numpy as np
import xgboost
from scipy.special import logit

from .family import SPLIT_NAMES, Given


def expected(g: Given) -> dict[str, Any]:
    rows = range(len(g.labels))
    goes_right = np.array([[i not in left for left in g.left_index_sets] for i in rows], float)
    stumps = [_stump(g, column[:, None], gamma=0) for column in goes_right.T]
    # xgboost's gain has no half, so its gamma is doubled too.
    gains = [stump["gain"] / 2 for stump in stumps]
    best = int(np.argmax(gains))
    leaves = stumps[best]["children"]
    return {
        "root_gradient": -sum(each["leaf"] * (each["cover"] + g.l2_penalty) for each in leaves),
        "root_hessian": stumps[best]["cover"],
        "gains": gains,
        "best_split": SPLIT_NAMES[best],
        "leaf_weights": [each["leaf"] for each in leaves],
        "split_kept": "children" in _stump(g, goes_right, gamma=2 * float(g.gamma)),
    }


def _stump(g: Given, features: np.ndarray, gamma: float) -> Any:
    margins = logit(np.array(g.probabilities, float))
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


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    shared = np.reshape(step["child_hessians"], (-1, 2)).sum(axis=1)
    return {"each split shares out the node's H": np.allclose(shared, step["root_hessian"])}
