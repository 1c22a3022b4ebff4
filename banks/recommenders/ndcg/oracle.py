from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn import config_context
from sklearn.metrics import dcg_score, ndcg_score

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return _scores(g)


def _scores(g: Given, log_base: float = 2) -> dict[str, Any]:
    # Unlisted items go past the cutoff, where only the ideal finds them.
    unlisted = g.unlisted_relevance or [1] * g.unlisted
    grades = np.array([g.ranked_relevance + [0] * g.k + unlisted], float)
    order = -np.arange(grades.size, dtype=float)[None]
    with config_context(skip_parameter_validation=True, assume_finite=True):
        dcg = dcg_score(grades, order, k=g.k, log_base=log_base, ignore_ties=True)
        ideal = dcg_score(grades, grades, k=g.k, log_base=log_base, ignore_ties=True)
        ndcg = ndcg_score(grades, order, k=g.k, ignore_ties=True)
    return {
        "dcg": dcg,
        "ideal_dcg": ideal,
        "ndcg": ndcg,
        "precision_at_k": np.mean(grades[0, : g.k] > 0),
        "recall_at_k": np.mean(np.flatnonzero(grades) < g.k),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "natural-log":
        return _scores(g, log_base=np.e)
    if slip == "past-the-cutoff":
        whole_list = _scores(replace(g, k=len(g.ranked_relevance)))
        precision = np.count_nonzero(g.ranked_relevance) / g.k
        return {"precision_at_k": precision, "recall_at_k": whole_list["recall_at_k"]}
    listed = _scores(
        replace(g, total_relevant=g.total_relevant - g.unlisted, unlisted_relevance=[])
    )
    changed = {"ideal-from-list": ["ideal_dcg", "ndcg"], "recall-from-list": ["recall_at_k"]}[slip]
    return {name: listed[name] for name in changed}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"no list beats the ideal": 0 <= step["ndcg"] <= 1}
