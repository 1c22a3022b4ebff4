from io import StringIO
from typing import Any

import pandas as pd
from sklearn import metrics

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), header=0, names=["id", "A", "B", "y"])
    scores, cut = table[["A", "B"]], float(g.threshold)
    ranked = scores.ge(0.5) if slip == "hard-labels" else scores
    areas = ranked.apply(lambda each: metrics.roc_auc_score(table.y, each))
    loss = metrics.mean_absolute_error if slip == "not-squared" else metrics.brier_score_loss
    brier = scores.apply(lambda each: loss(table.y, each))
    flagged = table.A.gt(cut) if slip == "strictly-above" else table.A.ge(cut)
    found = {
        "areas": areas.tolist(),
        "brier": brier.tolist(),
        "recall": metrics.recall_score(table.y, flagged),
        "precision": metrics.precision_score(table.y, flagged),
        "claimed": table.A[flagged].mean(),
    }
    return found if slip else found | {"ranks": areas.idxmax(), "forecasts": brier.idxmin()}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"flagged scores reach the threshold": step["claimed"] >= g.threshold}
