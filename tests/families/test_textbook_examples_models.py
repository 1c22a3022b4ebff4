"""`solve` takes a textbook's own example: more rows and layers than are drawn, zeros and ties."""

from fractions import Fraction

import numpy as np
import pytest

from mlgen.api.families import draw_exercise, solve_exercise
from mlgen.checks.arithmetic import arithmetic_faults
from mlgen.checks.oracle import oracle_faults
from mlgen.checks.typography import typography_faults
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.variant import solve_variant
from mlgen.families.wording_filters import Measured, percent, place_numbers
from mlgen.languages import load_language
from mlgen.support.errors import GivenError


def numbers(*shape, low=-3, high=3):
    return np.random.default_rng(shape).integers(low, high + 1, shape).tolist()


def tenths(*shape):
    return (np.array(numbers(*shape, low=-9, high=9)) / 10).tolist()


# Each replaces some givens of a drawn variant, and the family's oracle has the right values.
LARGER = [
    (
        "knn",
        {"points": tenths(50, 8), "labels": [0, 1] * 25, "query": [0.013 * 2**j for j in range(8)]},
    ),
    ("knn", {"points": tenths(7, 4), "query": [5.1, 3.5, 1.4, 0.2]}),
    ("logistic-regression", {"weights": tenths(12), "features": tenths(12)}),
    ("receptive-field", {"kernels": [3] * 60, "strides": [1] * 58 + [2, 2], "target": 300}),
    ("receptive-field", {"kernels": [16, 3], "strides": [16, 1]}),
    ("naive-bayes", {"word_counts": numbers(2, 40, low=1), "message": [2, 0, 1] * 6 + [0] * 22}),
    ("perceptron", {"points": numbers(50, 6), "labels": [1, -1] * 25, "weights": [0] * 6}),
    ("convolution-pooling", {"image": numbers(9, 9), "kernel": numbers(7, 7), "pool": 3}),
    ("convolution-pooling", {"image": numbers(6, 6), "kernel": numbers(3, 3), "pool": 4}),
    ("rnn-step", {"inputs": tenths(20)}),
    ("lstm-step", {"hidden_state": 2, "horizon": 100}),
    ("attention", {"query": numbers(8), "keys": numbers(10, 8), "values": numbers(10, 8, low=0)}),
    ("batch-layer-norm", {"activations": numbers(16, 9)}),
    (
        "mlp-backprop",
        {
            "inputs": numbers(6),
            "hidden_weights": numbers(10, 6),
            "hidden_biases": [0.5] * 10,
            "output_weights": numbers(10),
        },
    ),
    ("residual-block", {"first": numbers(6, 2), "second": numbers(2, 6), "inputs": [1, 0.3]}),
    (
        "gaussian-process-posterior",
        {"inputs": [-1, 0, 2], "targets": [1, 2, -1], "noise_variance": 0},
    ),
]


# The changes, answers worked from the definitions, and the parts that are undefined.
BY_HAND = [
    (
        "dropout",
        {"activations": [*range(1, 17)], "weights": [1] * 16, "mask": [0, 1] * 8}
        | {"drop_probability": 0.5, "bias": 0},
        {"training": 144, "test": 136, "variance": 1496},
        [],
    ),
    ("activation-gradients", {"weights": [2], "pre_activations": [0]}, {"sigmoid": 0.5}, []),
]


def flat(answer):
    return (
        [x for each in answer for x in flat(each)] if isinstance(answer, list | tuple) else [answer]
    )


def solved_soundly(family, changes):
    """The exercise in English, once it is seen to print rightly in each of its languages."""
    given = draw_exercise(family, 1).given | changes
    in_bengali = (load_family(open_bank().find(family)).folder / "bn.md").exists()
    for language in ["bn"] * in_bengali + ["en"]:
        exercise = solve_exercise(family, given, lang=language)
        assert [*arithmetic_faults(exercise), *typography_faults(exercise)] == []
    return exercise


@pytest.mark.parametrize(("family", "changes"), LARGER)
def test_other_shapes_than_are_drawn_agree_with_the_oracle(family, changes):
    loaded = load_family(open_bank().find(family))
    variant = solve_variant(loaded, loaded.read_givens(solved_soundly(family, changes).given))
    # An invariant may describe only the draws.
    assert [fault for fault in oracle_faults(variant) if "it is not true" not in fault] == []


@pytest.mark.parametrize(("family", "changes", "right", "undefined"), BY_HAND)
def test_edge_cases_leave_out_only_undefined_parts_and_say_so(family, changes, right, undefined):
    exercise = solved_soundly(family, changes)
    answers = {part.name: part.answer for part in exercise.parts}
    for name, wanted in right.items():
        assert flat(answers[name]) == pytest.approx(flat(wanted))
    assert [p.name for p in draw_exercise(family, 1).parts if p.name not in answers] == undefined
    assert not undefined or "left out" in exercise.lesson


@pytest.mark.parametrize(
    ("family", "changes", "reason"),
    [
        ("lda", {"covariances": [[[1, 1], [1, 1]]] * 2}, "has an inverse"),
        (
            "naive-bayes",
            {"word_counts": [[1, 0], [0, 1]], "message": [1, 1], "smoothing": 0},
            "are 0",
        ),
        (
            "gaussian-process-posterior",
            {"inputs": [1, 2, 1], "targets": [1] * 3, "noise_variance": 0},
            "singular",
        ),
        ("convolution-pooling", {"image": [[1]]}, "fit inside"),
        ("knn", {"query": [1, 2, 3]}, "rows of 3 numbers"),
    ],
)
def test_what_has_no_solution_is_refused_with_the_reason(family, changes, reason):
    with pytest.raises(GivenError, match=reason):
        solve_exercise(family, draw_exercise(family, 1).given | changes)


@pytest.mark.parametrize("third", [1 / 3, 1 - 2 / 3, 0.333333333333333, "0.3333333333333333"])
def test_a_third_as_programs_write_it_is_a_third(third):
    exercise = solve_exercise(
        "entropy-kl", {"truth": [0.5, 0.25, 0.25], "model": [third] * 3, "unit": "bits"}
    )
    assert exercise.given["model"] == ["1/3"] * 3


@pytest.mark.parametrize("typed", [0.333, 0.33333333, 1e-20, 100000000000.3333, 0.1234567890123456])
def test_any_other_decimal_is_kept_as_typed(typed):
    family = load_family(open_bank().find("dropout"))
    given = family.read_givens(draw_exercise("dropout", 1).given | {"bias": typed})
    assert given.bias == Fraction(str(typed))


@pytest.mark.parametrize(
    ("share", "places", "text"),
    [
        (0.99962, None, "99.96"),
        (0.997, 0, "99.7"),
        (0.9994, None, "99.9"),
        (1 - 1e-16, None, "100"),
    ],
)
def test_a_share_under_1_is_not_printed_as_100_per_cent(share, places, text):
    assert place_numbers(percent(Measured(share), places), load_language("en")) == text
