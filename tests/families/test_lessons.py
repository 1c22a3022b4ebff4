"""A lesson says what is true of its variant, and a paper does not print its own answers."""

import numpy as np
import pytest
from scipy.special import expit

from mlgen import solve_exercise

SHUFFLES = {"baseline_score": 0.9, "permuted_scores": [[0.9, 0.88, 0.87, 0.87]]}
EPISODE = {
    "rows": [["A", "B", "C"]],
    "table": {"A": [0, 0, 0, 5], "B": [0, 0, 4, 1]},
    "path": ["A", "B", "C"],
    "actions": ["right", "right"],
    "rewards": [-1, -10],
    "learning_rate": 0.5,
    "discount": 0.9,
    "exploration": 0.1,
}
ONE_MINIMUM = {
    "quartic": 1,
    "squares": [3.5, 1],
    "cross": 6,
    "linear": -3,
    "point": [-1, 0],
    "least_curvature": 9,
}
RISING = {
    "series": [54, 67, 70, 69, 73],
    "smoothing": 0.6,
    "initial_level": 54,
    "actuals": [71, 81],
}
FALLING = {"series": [50, 40, 30], "smoothing": 0.5, "initial_level": 50, "actuals": [30, 40]}
RECURRENT = {
    "inputs": [0.5, 1.5, -1],
    "input_weight": 0.2,
    "recurrent_weight": -1.4,
    "target": 0.5,
    "bias": 0.2,
    "initial_state": 0.1,
}
BATCH = {
    "activations": [[3, 0], [-3, 1]],
    "entry": [1, 1],
    "other_entry": [2, 2],
    "running_mean": -0.5,
    "running_variance": 12.25,
}
DESCENT = {"start": 34, "centre": 43, "learning_rate": 0.5, "momentum": 0.9, "curvature": 0.5}
FORECASTS = {"probabilities": [0.2, 0.4, 0.7, 0.9], "labels": [False, True, False, True], "bins": 2}
SERVICE = {"arrival_rate": 80, "time_in_system": 0.2, "worker_rate": 10, "target_utilisation": 0.8}
SLOPE = {
    "inputs": [1, 3],
    "targets": [1, 2],
    "prior_precision": 1,
    "noise_precision": 1,
    "query": 3,
}
GROUPS = {
    "treated_earlier": 19,
    "treated_before": 20,
    "treated_after": 28,
    "control_earlier": 10,
    "control_before": 10,
    "control_after": 12,
}
EXACT_POSTERIOR = {
    "prior": [0.5, 0.5],
    "likelihoods": [0.2, 0.6],
    "approximation": [0.25, 0.75],
    "log_evidence": -30,
    "elbo": -32,
}


def image(row):
    """With this kernel the feature map is the image."""
    return {"image": [row, row], "kernel": [[1]]}


def two_directions(longer):
    """The same points for PCA, and as a matrix with the same share in its first direction."""
    points = [[longer, 0], [-longer, 0], [0, 1], [0, -1]]
    return {"pca": {"points": points}, "svd-low-rank": {"matrix": [[longer, 0], [0, 1]]}}


# A family, its givens, what the lesson must say, and what it must not.
LESSONS = [
    ("permutation-importance", SHUFFLES, "interval reaches 3.18 standard errors", "does use it"),
    ("permutation-importance", SHUFFLES, "reduce only the noise of shuffling", "stands clear"),
    (
        "permutation-importance",
        SHUFFLES | {"permuted_scores": [[0.91, 0.87]]},
        "does not show that the model ignores it",
        "3.18",
    ),
    (
        "q-learning",
        EPISODE,
        "is not passed back as long as another action in cell B",
        "pass it back",
    ),
    ("q-learning", EPISODE | {"rewards": [-1, 10]}, "will pass it back", "is not passed back"),
    ("q-learning", EPISODE | {"rewards": [-1, 10], "discount": 0}, "every action", "pass it back"),
    ("q-learning", EPISODE, "keeps trying every action", "whatever the agent does"),
    ("convexity-hessian", ONE_MINIMUM, "may have one local minimum", "several starts"),
    ("convexity-hessian", ONE_MINIMUM | {"point": [0, 0]}, "may have one local", "several starts"),
    ("convexity-hessian", ONE_MINIMUM | {"cross": 1}, "is a global one", "not convex"),
    ("exponential-smoothing-mase", RISING, "level rose at every update", "as they would if"),
    ("exponential-smoothing-mase", FALLING, "level fell at every update", "rose"),
    (
        "exponential-smoothing-mase",
        FALLING | {"series": [50, 60, 20]},
        "not rule out",
        "every update",
    ),
    ("rnn-step", RECURRENT, "That need not last", "makes gradients explode"),
    ("batch-layer-norm", BATCH, "the two modes give much the same", "modes differ"),
    ("batch-layer-norm", BATCH | {"running_mean": 2}, "The two modes differ", "much the same"),
    ("convolution-pooling", image([-2, -5, 7, -3]), "only at the edges", "not fully"),
    ("convolution-pooling", image([3, 1, 2, 9]), "only at the edges", "not fully"),
    ("convolution-pooling", image([1, 5, 2, 0]), "pooling is not fully invariant", "only at the"),
    ("momentum", DESCENT, "has already overshot", "that pays"),
    ("momentum", DESCENT | {"start": 52}, "has already overshot", "that pays"),
    ("momentum", DESCENT | {"learning_rate": 0.1}, "So far that pays", "overshot"),
    ("momentum", DESCENT | {"learning_rate": 0.8}, "has not paid: it overshot", "is nearer"),
    *(
        (family, given, "meets the 90%", "think twice")
        for family, given in two_directions(3).items()
    ),
    *(
        (family, given, "short of the 90%", "meets")
        for family, given in two_directions(2.9).items()
    ),
    ("calibration", FORECASTS, "bin 2, whose mean probability is above its mean", "run too"),
    ("calibration", FORECASTS | {"probabilities": [0.5] * 4}, "does not prove", "No gap"),
    ("littles-law-capacity", SERVICE, "must also hold bursts", "sizes queues"),
    ("littles-law-capacity", SERVICE, "Any growth in traffic breaks the limit", "can grow"),
    ("littles-law-capacity", SERVICE | {"arrival_rate": 78}, "no more than 5%", "Any growth"),
    ("bayesian-linear-regression", SLOPE, "could at best halve", "to do much better"),
    ("bayesian-linear-regression", SLOPE | {"query": 4}, "could more than halve", "a good deal"),
    ("difference-in-differences", GROUPS, "does not prove parallel trends", "supports parallel"),
    ("difference-in-differences", GROUPS | {"treated_earlier": 20}, "cannot prove", "quarter"),
    ("difference-in-differences", GROUPS | {"treated_earlier": 17}, "whether by chance", "already"),
    ("elbo-gap", EXACT_POSTERIOR, "The small model's ELBO equals", "The ELBO equals"),
    ("elbo-gap", {"log_evidence": -30, "elbo": -32}, "noise in a sampled estimate", "always means"),
]


def part(exercise, name):
    return next(each for each in exercise.parts if each.name == name)


@pytest.mark.parametrize(("family", "given", "true", "false"), LESSONS)
def test_the_lesson_fits_the_variant(family, given, true, false):
    lesson = " ".join(solve_exercise(family, given).lesson.split())
    assert true in lesson
    assert false not in lesson


def test_the_sigmoid_slip_gives_the_gradient_of_a_sigmoid_network():
    def last_state(state):
        for x in RECURRENT["inputs"]:
            state = expit(0.2 * x - 1.4 * state + 0.2)
        return state

    slope = np.diff(last_state(np.array([0.1 - 1e-5, 0.1 + 1e-5])))[0] / 2e-5
    slips = part(solve_exercise("rnn-step", RECURRENT), "state_gradient").slips
    assert {each.name: each.answer for each in slips}["sigmoid-for-tanh"] == pytest.approx(slope)


def test_two_standard_errors_are_asked_for_as_a_rough_screen():
    assert (
        "rough screen" in part(solve_exercise("permutation-importance", SHUFFLES), "verdict").prompt
    )


def test_the_shadow_price_is_asked_for_without_presuming_an_active_constraint():
    given = {"centre": [4, 2], "constraint_coefficients": [2, 4], "upper_bound": 8}
    exercise = solve_exercise("kkt-inequality", given | {"second_bound": 32})
    assert "in both, in one or in neither" in part(exercise, "active").prompt
    assert "whether or not the constraint is active" in part(exercise, "price").prompt


def test_a_test_vector_is_not_printed_as_the_eigenvector_that_it_happens_to_be():
    given = {"matrix": [[20, 14], [14, 20]], "second_matrix": [[2, 1], [1, 3]]}
    exercise = solve_exercise("symmetric-eigen", given | {"test_vector": [1, 1]})
    prompt = part(exercise, "form").prompt
    assert "$B$ alone" in prompt
    assert "$u_1 = 1$ and $u_2 = 1$" in prompt
    assert part(exercise, "eigenvectors").blanks[0].shown.strip("$") not in prompt


@pytest.mark.parametrize("lang", ["en", "bn"])
def test_the_softmax_formulas_do_not_count_the_binary_models(lang):
    given = {"logits": [1, 2, 0], "true_class_index": 0}
    formulas = solve_exercise("softmax-cross-entropy", given, lang=lang).formulas
    assert r"-\ln p_c" in formulas
    assert "one-vs" not in formulas.lower()
