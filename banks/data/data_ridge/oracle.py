from io import StringIO
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit
from sklearn.preprocessing import StandardScaler

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), index_col=0)
    x, y = table.iloc[:, 1:-1].to_numpy(), table.iloc[:, -1].to_numpy()

    def fitted(rows: Any, penalty: float) -> tuple[Any, Any]:
        """The coefficients, and a prediction for every row."""
        z = StandardScaler(with_std=slip != "unstandardised").fit(x[rows]).transform(x)
        z = z / z[rows].std(0, ddof=1) if slip == "sample-deviation" else z
        model = Ridge(penalty * (len(rows) if slip == "mean-loss" else 1)).fit(z[rows], y[rows])
        return model.coef_, model.predict(z)

    everything, splits = np.arange(len(y)), list(PredefinedSplit(table.fold).split())
    found = {"coefficients": fitted(everything, 30)[0][:2]}
    if slip not in ("", "not-held-out"):
        return found
    splits = [(everything, everything)] if slip else splits
    errors = {
        penalty: np.mean([(y - fitted(kept, penalty)[1])[held] ** 2 for kept, held in splits])
        for penalty in (3, 30, 300)
    }
    best = min(errors, key=errors.__getitem__)
    return found | {
        "errors": [*errors.values()],
        "best": {3: "small", 30: "medium", 300: "large"}[best],
        "prediction": fitted(everything, best)[1][table.index.get_loc(g.row)],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the folds are equal": pd.read_csv(StringIO(g.csv)).fold.value_counts().nunique() == 1}
