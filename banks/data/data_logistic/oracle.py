from io import StringIO
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from statsmodels.api import Logit, add_constant

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), header=0, names=["id", "a", "b", "group", "y"])
    level = g.reference if slip == "other-reference" else g.other
    design = table[["a", "b"]].assign(dummy=table.group.eq(level).astype(float))
    if slip == "default-penalty":
        model = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(design, table.y)
        return {"dummy": model.coef_[0, 2], "ratio": np.exp(model.coef_[0, 2])}
    fit = Logit(table.y, add_constant(design)).fit(disp=False)
    flagged = fit.predict() >= (0.5 if slip == "one-half" else float(g.threshold))
    direction = "higher" if fit.params.dummy > 0 else "lower"
    return {
        "dummy": fit.params.dummy,
        "ratio": np.exp(fit.params.dummy),
        "ten": 10 * np.exp(fit.params.a) if slip == "ten-times" else np.exp(fit.params.a) ** 10,
        "counts": confusion_matrix(table.y, flagged, labels=[1, 0]).ravel(),
        "p": fit.pvalues.dummy,
        "verdict": direction if fit.pvalues.dummy < 0.05 else "unclear",
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"each row is counted once": sum(step["counts"]) == g.csv.count("\n") - 1}
