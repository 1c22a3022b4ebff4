from fractions import Fraction
from typing import Any

import numpy as np
from msgspec.structs import replace
from sklearn import config_context
from sklearn.naive_bayes import MultinomialNB

from .family import VERDICTS, Given

# Stands for no smoothing, whose logarithm of 0 scikit-learn cannot multiply.
_NEXT_TO_NONE = Fraction(1, 10**100)


def expected(g: Given) -> dict[str, Any]:
    raw = _answers(replace(g, smoothing=_NEXT_TO_NONE), g.documents)
    return {**_answers(g, g.documents), "raw_scores": raw["scores"], "raw_verdict": raw["verdict"]}


def _answers(g: Given, class_sizes: Any) -> dict[str, Any]:
    message = np.array([g.message])
    # Each class is its mean document, weighted by its number of documents.
    means = np.array(g.word_counts) / np.array(class_sizes)[:, None]
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model = MultinomialNB(alpha=float(g.smoothing))
        model.fit(means, [0, 1], sample_weight=class_sizes)
        chances = model.predict_proba(message)[0]
        return {
            "likelihoods": np.exp(model.feature_log_prob_[:, message[0] > 0]),
            "scores": np.exp(model.predict_joint_log_proba(message)[0]),
            "posterior": chances[0],
            "verdict": "tie" if np.ptp(chances) < 1e-9 else VERDICTS[chances.argmax()],
        }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "repeat-ignored":
        return _answers(replace(g, message=[min(times, 1) for times in g.message]), g.documents)
    sizes = np.sum(g.word_counts, axis=1)
    if slip == "prior-from-words":
        return _answers(g, sizes)
    if slip == "prior-left-out":
        even = _answers(g, [1, 1])
        return {**even, "scores": 2 * even["scores"]}
    right = _answers(g, g.documents)
    if slip == "odds":
        return {"posterior": right["posterior"] / (1 - right["posterior"])}
    alpha = float(g.smoothing)
    below = sizes + (alpha if slip == "one-added-below" else 0)
    counts = np.array(g.word_counts)[:, np.flatnonzero(g.message)]
    return {"likelihoods": (counts + alpha) / below[:, None]}


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "smoothing leaves no score at 0": min(step["scores"]) > 0,
        "an unseen word rules out just one class": step["raw_scores"].count(0) == 1,
    }
