"""Each branch of a lesson is true of the givens that take it."""

import pytest

from mlgen import solve_exercise

# B starts the best path because it is likelier to stay: the later observations count against it.
STICKY_STATE = {
    "initial": [0.3, 0.7],
    "transitions": [[0.6, 0.4], [0.2, 0.8]],
    "emissions": [[0.5, 0.4, 0.1], [0.2, 0.2, 0.6]],
    "observations": [1, 2, 3],
}
CURVES = {
    "sizes": [500, 1000],
    "training_errors": [3, 4],
    "validation_errors": [13, 12],
    "best_error": 2,
    "target": 8,
    "remedies": ["data"],
}
RESIDUALS = {"residuals": [10, 4, -18, -14, 8], "huber_delta": 8, "quantile": 0.4}
COUNTS = {"counts": [5, 6, 4, 3, 4], "assumed_rate": 6.5}
# Both the mean number in the system and the number of workers are 18.
SERVICE = {
    "arrival_rate": 360,
    "time_in_system": 0.05,
    "worker_rate": 35,
    "target_utilisation": 0.6,
}
# The last move takes the best value of B from 8 to 4.
BEST_ACTION_PUNISHED = {
    "rows": [["A", "B", "C"]],
    "table": {"A": [0, 0, 0, 5], "B": [0, 0, 4, 8]},
    "path": ["A", "B", "C"],
    "actions": ["right", "right"],
    "rewards": [-1, -10],
    "learning_rate": 0.5,
    "discount": 0.9,
    "exploration": 0.1,
}
SURE_MOVES = {
    "rows": [["A", "B", "C"]],
    "values": {"A": 0, "B": 2, "C": 10},
    "terminals": ["C"],
    "first_cell": "B",
    "second_cell": "A",
    "success": 1,
    "reward": -1,
    "discount": 0.9,
    "largest_change": 0.05,
}
ADAM = {"start": 2, "learning_rate": 0.1}
ONE_TREE = {"tree_variance": 4, "correlation": 0.5, "trees": 1}
FOLLOW_UP = {"durations": [1, 2, 3], "event_observed": [True, False, True]}
NO_DISPUTE = {
    "both_positive": 10,
    "only_first_positive": 0,
    "only_second_positive": 0,
    "both_negative": 20,
}

# A family, its givens, what the lesson must say, and what it must not.
BRANCHES = [
    ("hmm-forward-viterbi", STICKY_STATE, "The transitions and the later", "evidence revised"),
    ("fit-diagnosis", CURVES, "the gap may shrink faster or slower", "is on the hopeful side"),
    ("regression-losses", RESIDUALS, "No single case outweighs all the rest", "rules the MSE"),
    ("poisson-mle", COUNTS, "by 1.92 over the assumed rate. That is about 1.92", "under 1.92"),
    ("poisson-mle", {"counts": [9, 7, 5, 6, 3], "assumed_rate": 4.1}, "borderline", "above 1.92"),
    ("poisson-mle", COUNTS | {"assumed_rate": 6.6}, "above 1.92", "borderline"),
    ("poisson-mle", COUNTS | {"assumed_rate": 6.4}, "under 1.92", "borderline"),
    ("littles-law-capacity", SERVICE, "does not tell you the number", "is not the number"),
    ("q-learning", BEST_ACTION_PUNISHED, "lowered the best value of cell B", "not passed back"),
    ("value-iteration", SURE_MOVES, "the best action in cell B is right", "need not be best"),
    ("value-iteration", SURE_MOVES | {"success": 0.8}, "need not be best", "is left"),
    # The corrected step is 0.09302 long, which is less than the learning rate.
    ("adam", ADAM | {"epsilon": 0.3}, "would be longer, 0.09379", "shorter"),
    ("adam", ADAM | {"beta2": 0.99, "epsilon": 1e-8}, "happen to cancel", "shorter"),
    ("adam", ADAM | {"beta2": 0.95}, "would be shorter", "longer"),
    ("adam", ADAM | {"learning_rate": 1e-20}, "would be longer", "shorter"),
    ("ensemble-variance", ONE_TREE, "nothing to average", "each varies more"),
    ("ensemble-variance", ONE_TREE | {"new_tree_variance": 5}, "each varies more", "nothing to"),
    ("kaplan-meier", FOLLOW_UP, "If censoring is unrelated to the risk", "it, so dropping"),
    ("ensemble-variance", ONE_TREE | {"new_tree_variance": 1}, "is 1, against 4", "less alike"),
    ("ensemble-variance", ONE_TREE | {"new_correlation": 0.5}, "is 4, against 4", "lower corr"),
    ("cohen-kappa", NO_DISPUTE, "luck alone would give", "flatters"),
    ("cohen-kappa", NO_DISPUTE, "substantial or better", "disputed"),
    ("cohen-kappa", NO_DISPUTE | {"only_first_positive": 1}, "Settle the disputed", "at best"),
    # The share is exactly 0.9, which floating-point division puts just under.
    ("svd-low-rank", {"matrix": [[0.3, 0], [0, 0.1]]}, "meets the 90%", "short of"),
]


@pytest.mark.parametrize(("family", "given", "true", "false"), BRANCHES)
def test_the_branch_is_true_of_its_givens(family, given, true, false):
    lesson = " ".join(solve_exercise(family, given).lesson.split())
    assert true in lesson
    assert false not in lesson
