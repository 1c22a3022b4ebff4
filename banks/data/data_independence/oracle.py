from io import StringIO
from typing import Any

import pandas as pd
from scipy.stats import chi2, chi2_contingency
from scipy.stats.contingency import association
from statsmodels.stats.contingency_tables import Table

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    return slipped(g, "")


def slipped(g: Given, slip: str) -> dict[str, Any]:
    rows = pd.read_csv(StringIO(g.csv), header=0, names=["id", "group", "kind"])
    counts = pd.crosstab(rows.group, rows.kind).loc[g.groups]
    table = Table(counts)
    test = table.test_nominal_association()
    if slip == "by-observed":
        wrong = chi2_contingency(counts, lambda_="neyman")
        return {"statistic": wrong.statistic, "p": wrong.pvalue}
    if slip == "cells-less-one":
        return {"p": chi2.sf(test.statistic, counts.size - 1)}
    if slip == "longer-side":
        return {"strength": (test.statistic / len(rows) / (max(counts.shape) - 1)) ** 0.5}
    return {
        "expected": table.fittedvalues.loc[g.group, g.kind],
        "statistic": test.statistic,
        "p": test.pvalue,
        "strength": association(counts),
        "verdict": bool(test.pvalue < 0.05),
        "farthest": ("first", "second", "third")[table.resid_pearson.abs().max(axis=1).argmax()],
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"V lies between 0 and 1": 0 < step["strength"] < 1}
