from itertools import combinations, permutations, product
from typing import Any

import autograd.numpy as np
from autograd import grad
from scipy.special import log_softmax, softmax
from sklearn.preprocessing import label_binarize

from .family import Given


def expected(g: Given) -> dict[str, Any]:
    logits, true = np.array([float(z) for z in g.logits]), g.true_class_index
    classes = list(range(g.classes or len(logits)))
    return {
        "probabilities": softmax(logits),
        "cross_entropy": -log_softmax(logits)[true],
        "gradient": grad(lambda z: np.log(np.sum(np.exp(z - z[true]))))(logits),
        "one_vs_rest": _trainings(g, label_binarize([0], classes=classes).T),
    } | ({"one_vs_one": _trainings(g, combinations(classes, 2))} if len(classes) > 2 else {})


def _trainings(g: Given, models: Any) -> int:
    return len(list(product(range(g.folds), models)))


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "separate-sigmoids":
        return {"probabilities": [softmax([float(z), 0])[0] for z in g.logits]}
    if slip == "loss-of-top-class":
        return {"cross_entropy": -log_softmax([float(z) for z in g.logits]).max()}
    if slip == "ordered-pairs":
        return {"one_vs_one": _trainings(g, permutations(range(g.classes or len(g.logits)), 2))}
    if slip == "base-ten":
        return {"cross_entropy": expected(g)["cross_entropy"] / np.log(10)}
    return {"gradient": -expected(g)["gradient"]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "the probabilities add up to 1": abs(sum(step["probabilities"]) - 1) < 1e-9,
        "the gradient sums to 0": abs(sum(step["gradient"])) < 1e-9,
    }
