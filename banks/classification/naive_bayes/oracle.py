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
    found = _answers(g, g.documents)
    found["fact.has_unseen_word"] = bool((np.equal(g.word_counts, 0) @ g.message).any())
    if g.other_smoothing == g.smoothing:
        return found
    other = _answers(replace(g, smoothing=g.other_smoothing), g.documents)
    return found | {f"raw_{name}": other[name] for name in ("scores", "verdict")}


def _answers(g: Given, class_sizes: Any) -> dict[str, Any]:
    message = np.array([g.message])
    # Each class is its mean document, weighted by its number of documents.
    means = np.array(g.word_counts) / np.array(class_sizes)[:, None]
    with config_context(skip_parameter_validation=True, assume_finite=True):
        model = MultinomialNB(alpha=float(g.smoothing or _NEXT_TO_NONE))
        model.fit(means, range(len(means)), sample_weight=class_sizes)
        chances = model.predict_proba(message)[0]
        scores = np.exp(model.predict_joint_log_proba(message)[0])
        # A score that only the stand-in keeps above 0 is 0.
        is_tie = scores.max() < _NEXT_TO_NONE**0.9 or np.ptp(np.sort(chances)[-2:]) < 1e-9
        return {
            "likelihoods": np.exp(model.feature_log_prob_[:, message[0] > 0]),
            "scores": scores,
            "posterior": chances[0],
            "verdict": "tie" if is_tie else VERDICTS[chances.argmax()],
        }


def slipped(g: Given, slip: str) -> dict[str, Any]:
    if slip == "repeat-ignored":
        return _answers(replace(g, message=[min(times, 1) for times in g.message]), g.documents)
    sizes = np.sum(g.word_counts, axis=1)
    if slip == "prior-from-words":
        return _answers(g, sizes)
    if slip == "prior-left-out":
        even = _answers(g, [1] * len(sizes))
        return {**even, "scores": len(sizes) * even["scores"]}
    right = _answers(g, g.documents)
    if slip == "odds":
        return {"posterior": right["posterior"] / (1 - right["posterior"])}
    alpha = float(g.smoothing)
    below = sizes + (alpha if slip == "one-added-below" else 0)
    counts = np.array(g.word_counts)[:, np.flatnonzero(g.message)]
    return {"likelihoods": (counts + alpha) / below[:, None]}


def shortcuts(g: Given) -> dict[str, dict[str, Any]]:
    rarest = np.array(g.word_counts)[:, np.flatnonzero(g.message)].min(axis=1)
    lacking, complete = VERDICTS[rarest.argmin()], VERDICTS[rarest.argmax()]
    return {
        "the class that lacks a word loses": {"raw_verdict": complete},
        "the class that lacks a word wins": {"raw_verdict": lacking},
    }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {"smoothing leaves no score at 0": min(step["scores"]) > 0 or not g.smoothing}
