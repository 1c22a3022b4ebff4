import random
from fractions import Fraction

import pytest

from guessing import constant_script, followed_points
from helpers.marked_kappa import mark, verdicts
from mlgen import draw_exercise, solve_exercise
from mlgen.checks.marking import erring_script, typed_script
from mlgen.families.bank import open_bank
from mlgen.families.exercise_builder import compose
from mlgen.families.family import load_family
from mlgen.families.single_exercise import seeded_variant
from mlgen.marking.marker import FROM_IMPLAUSIBLE, Marker

STORY_NAMES = dict.fromkeys(("person", "colleague", "firm", "town"), "Ada")


@pytest.fixture(scope="module")
def drawn():
    variants = [seeded_variant(load_family(listing), "1") for listing in open_bank()]
    return [(variant, compose(variant, STORY_NAMES)) for variant in variants]


def marked(exercise, script):
    digits = max(map(exercise.precision_of, exercise.parts)) - 1
    return Marker().mark(exercise, 1, typed_script(exercise, 1, script, digits))


@pytest.mark.parametrize("constant", [7, 0.3, 1e9, 0.5, 2, 10, 100, -1, 0, 1])
def test_one_constant_in_every_box_earns_next_to_nothing(drawn, constant):
    dice = random.Random(1)
    paid = sum(followed_points(marked(e, constant_script(e, constant, dice))) for _, e in drawn)
    assert paid < 0.005 * sum(exercise.points for _, exercise in drawn)


@pytest.mark.parametrize("factor", ["2", "10", "0.1", "-1"])
def test_a_common_error_that_is_carried_on_costs_one_blank(drawn, factor):
    for variant, exercise in drawn:
        script = erring_script(variant, exercise.parts[0], Fraction(factor))
        found = verdicts(marked(exercise, script))[1:]
        assert not {"wrong", "slip"} & set(found), exercise.family


@pytest.mark.parametrize(
    ("observed", "kappa", "verdict"),
    [
        ("1.04", "1.09", "follow-through"),
        ("-0.7", "-2.7", "follow-through"),
        ("0.07", "-1.02", "follow-through"),
        ("500", "1086", "review"),
        ("500", "500", "wrong"),
    ],
)
def test_work_from_a_wild_answer_is_for_a_person_to_judge(observed, kappa, verdict):
    [blank] = mark(observed, "0.54", kappa)[2].blanks
    assert (blank.verdict, blank.note == FROM_IMPLAUSIBLE) == (verdict, verdict == "review")


def test_a_probability_may_be_a_little_over_1():
    data = {"durations": [1, 2, 3, 4], "event_observed": [True, True, True, False]}
    exercise = solve_exercise("kaplan-meier", data)

    def second(*typed):
        marks = Marker().mark(exercise, 1, dict(zip(("1b.1", "1b.2"), typed, strict=True)))
        return marks[1].blanks[1].verdict

    assert (second("1.2", "0.8"), second("12", "8")) == ("follow-through", "review")


@pytest.mark.parametrize(
    ("distance", "verdict"),
    [("0.9", "follow-through"), ("0.134", "follow-through"), ("0.2", "wrong"), ("1e-9", "wrong")],
)
def test_a_decision_follows_only_from_a_number_that_looks_calculated(distance, verdict):
    """The distances are 1.3435 and 1.0932, so that any small first one turns the decision."""
    exercise = draw_exercise("mahalanobis-distance", 4760)
    decision = exercise.parts[3].blanks[0]
    [other] = {"A", "B"} - {decision.answer}
    marks = Marker().mark(exercise, 1, {"1c.1": distance, "1c.2": "1.09", "1d": other})
    assert marks[3].blanks[0].verdict == verdict


def test_a_matrix_made_easy_with_zeros_earns_nothing():
    typed = {"1a": "[[2, 0], [0, 1]]", "1b.1": "2", "1b.2": "2/3", "1c": "(1, 0)"}
    marks = Marker().mark(draw_exercise("pca", 1), 1, typed)
    assert not any(part.points or part.to_review for part in marks)
