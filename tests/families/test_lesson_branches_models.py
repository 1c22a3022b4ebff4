"""Lessons and slips about models and experiments claim only what their variant's numbers show."""

import pytest

from mlgen import solve_exercise

NEAR = {
    "inputs": [0],
    "targets": [1],
    "length_scale": 1,
    "signal_variance": 2,
    "noise_variance": 0.5,
    "queries": [1],
}
# The corrected probability and the threshold are both 0.1.
EQUAL_COSTS = {"negatives": 900, "positives": 100, "false_negative_cost": 9}
TOKENS = {"query": [1], "keys": [[0], [5], [-1]], "values": [[1], [2], [3]], "position": 1}
# The entry's output is 1 in training, and 3 - running_mean at inference.
BATCH = {
    "activations": [[3, 0], [-3, 1]],
    "entry": [1, 1],
    "other_entry": [2, 2],
    "running_variance": 1,
}
ONE_WINDOW = {"height": 5, "width": 5, "channels": 16, "filters": 120, "kernel": 5}
LAST_COLUMN_PEAK = {"image": [[3, 1, 2, 9]] * 2, "kernel": [[1]]}
COUNTS = {"true_positives": 85, "false_positives": 1, "false_negatives": 5, "true_negatives": 9}
CUSTOMER = {"margin": 10, "retention": 0.8, "discount_rate": 0.1}
LOW_START = {
    "series": [27, 34, 33, 33, 32],
    "smoothing": 0.2,
    "initial_level": 27,
    "actuals": [32, 29],
}

# A family, its givens, what the lesson must say, and what it must not.
LESSONS = [
    ("gaussian-process-posterior", NEAR | {"queries": [5]}, "hardly lower", "cut the variance"),
    ("gaussian-process-posterior", NEAR, "cut the variance from 2 to 1.41", "hardly lower"),
    ("adaboost-round", {"samples": 4, "misclassified": 2}, "If no stump does better", "Boosting"),
    ("class-imbalance", EQUAL_COSTS, "both decisions cost the same", "dearer"),
    ("class-imbalance", EQUAL_COSTS | {"false_negative_cost": 8}, "dearer", "cost the same"),
    ("attention", TOKENS, "lies in the future", "token 3 would take"),
    ("attention", TOKENS | {"keys": [[0], [-1], [5]]}, "token 3 would take 99.1%", "No later"),
    ("batch-layer-norm", BATCH | {"running_mean": 2.01}, "much the same", "modes differ"),
    ("batch-layer-norm", BATCH | {"shift": 0.06, "running_mean": 1.92}, "modes differ", "much the"),
    ("conv-parameters", ONE_WINDOW, "saves nothing", "share their weights"),
    ("conv-parameters", ONE_WINDOW | {"width": 6}, "share their weights", "saves nothing"),
    ("convolution-pooling", LAST_COLUMN_PEAK, "the column that the feature map loses", "because"),
    ("precision-recall-fbeta", COUNTS, "scores 10% and finds nothing.", "says little"),
    ("precision-recall-fbeta", COUNTS | {"true_negatives": 900}, "says little", "does not tell"),
    *(
        ("customer-lifetime-value", CUSTOMER | {"active_counts": counts}, "more than chance", wrong)
        for counts, wrong in [([100, 80, 65], "overvalue"), ([100, 80, 63], "undervalue")]
    ),
    (
        "sample-ratio-mismatch",
        {"observed": [1000] * 3, "intended_shares": ["1/3"] * 3},
        "33.33% of the visitors, against the 33.33% intended",
        "33.3%",
    ),
    # Half this gap needs only 2.7 times the sample.
    (
        "sample-size-proportions",
        {"baseline_rate": 0.01, "target_rate": 0.05},
        "if $s_0$ and $s_1$ hardly changed",
        "four times the sample.",
    ),
    ("exponential-smoothing-mase", LOW_START, "catching up from a low start", "try adding"),
]


@pytest.mark.parametrize(("family", "given", "true", "false"), LESSONS)
def test_the_lesson_claims_what_the_numbers_show(family, given, true, false):
    lesson = " ".join(solve_exercise(family, given).lesson.split())
    assert true in lesson
    assert false not in lesson


@pytest.mark.parametrize(("threshold", "is_a_score"), [(0.6, True), (0.5, False)])
def test_a_slip_speaks_of_a_score_on_the_threshold_only_if_there_is_one(threshold, is_a_score):
    given = {"scores": [0.9, 0.7, 0.6, 0.3], "labels": [1, 0, 1, 0], "threshold": threshold}
    slips = solve_exercise("roc-average-precision", given).parts[0].slips
    explanation = next(each.explanation for each in slips if each.name == "strictly-above")
    assert ("equals the threshold" in explanation) == is_a_score
