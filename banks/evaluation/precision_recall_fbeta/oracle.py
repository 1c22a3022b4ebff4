from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace
from scipy.stats import hmean
from sklearn import config_context
from sklearn.metrics import precision_recall_fscore_support

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    counts = [g.true_positives, g.false_positives, g.false_negatives, g.true_negatives]
    truth, flagged = np.array([1, 0, 1, 0]), np.array([1, 1, 0, 0])
    with config_context(skip_parameter_validation=True, assume_finite=True):
        precision, recall, f_beta, _ = precision_recall_fscore_support(
            truth,
            flagged,
            beta=float(g.beta),
            average="binary",
            sample_weight=counts,
            zero_division=0,
        )
    rates = np.array([g.rival_precision, g.rival_recall], float)
    rival = hmean(rates, weights=np.array([1, float(g.beta) ** 2]))
    return {
        "accuracy": np.average(truth == flagged, weights=counts),
        "baseline": np.average(truth == 0, weights=counts),
        **({"precision": precision} if g.true_positives + g.false_positives else {}),
        "recall": recall,
        "f1": hmean([precision, recall]),
        "f_beta": f_beta,
        "rival_score": rival,
        "rival_wins": bool(rival > f_beta + 1e-12),
    }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    right = expected(g)
    if slip == "errors-swapped":
        return {"precision": right["recall"], "recall": right["precision"]}
    if slip == "arithmetic-mean":
        return {"f1": np.mean([right["precision"], right["recall"]])}
    # Moving the weight to the other measure is the same as inverting it.
    beta = Fraction(g.beta**0.5) if slip == "beta-not-squared" else 1 / g.beta
    return expected(replace(g, beta=beta))


def shortcuts(g: Given) -> dict[str, dict[str, bool]]:
    precision = Fraction(g.true_positives, g.true_positives + g.false_positives)
    recall = Fraction(g.true_positives, g.true_positives + g.false_negatives)
    leads = g.rival_precision - precision, g.rival_recall - recall
    return {
        "the favoured measure decides": {"rival_wins": leads[g.beta > 1] > 0},
        "the other measure decides": {"rival_wins": leads[g.beta < 1] > 0},
        "the larger sum wins": {"rival_wins": sum(leads) > 0},
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    low, high = sorted([step["f1"], step.get("recall" if g.beta > 1 else "precision", 0)])
    return {"F-beta lies between F1 and the favoured measure": low <= step["f_beta"] <= high}
