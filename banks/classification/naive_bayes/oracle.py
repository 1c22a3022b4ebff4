from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.naive_bayes import MultinomialNB

from .family import VERDICTS, Given

# Stands for no smoothing, whose logarithm of 0 scikit-learn cannot multiply.
_NEXT_TO_NONE = 1e-100


def expected(g: Given) -> dict[str, Any]:
    message = np.array([g.message])
    # Each class is its mean document, weighted by its number of documents.
    means = np.array(g.word_counts) / np.array(g.documents)[:, None]
    with config_context(skip_parameter_validation=True, assume_finite=True):
        smoothed, raw = (
            MultinomialNB(alpha=alpha).fit(means, [0, 1], sample_weight=g.documents)
            for alpha in (float(g.smoothing), _NEXT_TO_NONE)
        )
        chances = smoothed.predict_proba(message)[0]
        return {
            "likelihoods": np.exp(smoothed.feature_log_prob_[:, message[0] > 0]),
            "scores": np.exp(smoothed.predict_joint_log_proba(message)[0]),
            "posterior": chances[0],
            "verdict": VERDICTS[chances.argmax()],
            "raw_verdict": VERDICTS[raw.predict(message)[0]],
        }


def invariants(g: Given, step: dict[str, Any]) -> dict[str, bool]:
    return {
        "smoothing leaves no score at 0": min(step["scores"]) > 0,
        "an unseen word rules out just one class": step["raw_scores"].count(0) == 1,
    }
