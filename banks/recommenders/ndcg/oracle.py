from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.metrics import dcg_score, ndcg_score

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    # Unlisted items go to the end of the ranking, where only the ideal finds them.
    grades = np.array([g.ranked_relevance + (g.unlisted_relevance or [1] * g.unlisted)], float)
    order = -np.arange(grades.size, dtype=float)[None]
    with config_context(skip_parameter_validation=True, assume_finite=True):
        dcg = dcg_score(grades, order, k=g.k, ignore_ties=True)
        ndcg = ndcg_score(grades, order, k=g.k, ignore_ties=True)
    return {
        "dcg": dcg,
        "ideal_dcg": dcg / ndcg,
        "ndcg": ndcg,
        "precision_at_k": np.mean(grades[0, : g.k] > 0),
        "recall_at_k": np.mean(np.flatnonzero(grades) < g.k),
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"no list beats the ideal": 0 <= step["ndcg"] <= 1}
