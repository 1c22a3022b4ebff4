from io import StringIO
from typing import Any

import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances_argmin

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), index_col=0)
    scales = 1 if slip == "unstandardised" else table.std(ddof=int(slip != "divided-by-n"))
    z = (table - table.mean()) / scales

    def clusters(start: list[int]) -> Any:
        if slip == "one-pass":
            return pairwise_distances_argmin(z, z.loc[start])
        return KMeans(3, init=z.loc[start].to_numpy(), n_init=1, tol=0).fit_predict(z)

    runs = [*map(clusters, g.starts)]
    squares = [((z - z.groupby(each).transform("mean")) ** 2).sum().sum() for each in runs]
    found = {
        "sizes": table.groupby(runs[0]).size().tolist(),
        "centre": (z if slip == "standard-units" else table)[runs[0] == 0].mean().tolist(),
        "squares": squares,
    }
    return found if slip else found | {"better": "A" if squares[0] < squares[1] else "B"}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"clusters explain some of the spread": max(step["squares"]) < 2 * sum(step["sizes"])}
