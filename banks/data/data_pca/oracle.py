from io import StringIO
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    table = pd.read_csv(StringIO(g.csv), index_col=0)
    z = table if slip == "unstandardised" else table / table.std(ddof=int(slip != "divided-by-n"))
    pca = PCA(svd_solver="covariance_eigh").fit(z)
    sizes = pca.explained_variance_ ** (0.5 if slip == "deviations" else 1)
    sign = np.sign(pca.components_[0, 0]) * (-1 if slip == "other-sign" else 1)
    found = {
        "shares": sizes[:2] / sizes.sum(),
        "loading": sign * pca.components_[0, -1],
        "score": sign * pca.transform(z.loc[[g.row]])[0, 0],
    }
    if slip:
        return found
    places = ("first", "second", "third", "fourth", "fifth")
    keep = {2: "two", 3: "three", 4: "four"}[PCA(0.8).fit(z).n_components_]
    return found | {"keep": keep, "heaviest": places[abs(pca.components_[1]).argmax()]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"the first component explains most": step["shares"][0] > step["shares"][1]}
