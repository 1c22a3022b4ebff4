import pytest
from msgspec.structs import replace

from helpers.marked_kappa import KAPPA, mark, verdicts
from mlgen import draw_exercise, solve_exercise
from mlgen.checks.marking import marking_faults
from mlgen.families.exercise_builder import compose
from mlgen.families.single_exercise import seeded_variant
from mlgen.marking.marker import Marker, family_finder
from mlgen.model.exercise import Option


@pytest.mark.parametrize(
    ("typed", "points"),
    [
        (("0.7", "0.54", "0.348"), [1, 3, 2]),
        (("0.8", "0.54", "0.565"), [0, 3, 2]),
        (("0.8", "0.6", "0.5"), [0, 0, 2]),
        (("0.8", "0.54", "0.348"), [0, 3, 2]),
        (("0.8", "0.54", "0.575"), [0, 3, 0]),
        (("0.7", "0.54", "0.565"), [1, 3, 0]),
        # The first answer was only miscopied: kappa follows from 0.7 and 0.6.
        (("0.8", "0.6", "0.25"), [0, 0, 2]),
        # They carried 0.9784 and wrote 0.978, from which kappa would be -12.64.
        (("0.7", "0.978", "-12.9"), [1, 0, 2]),
        (("0.7", "0.978", "-14"), [1, 0, 0]),
        # Trivial answers spare the work.
        (("0.7", "0", "0.7"), [1, 0, 0]),
        (("1", "0.54", "1"), [0, 3, 0]),
        (("0", "0", "0"), [0, 0, 0]),
        (("0.5", "0.5", "0"), [0, 0, 0]),
    ],
)
def test_follow_through(typed, points):
    assert [part.points for part in mark(*typed)] == points


def test_an_error_that_as_written_leads_back_to_the_key_is_still_followed():
    """26.04 gives an MSE of 19.76. The 26 in its box gives 19.9, which is also the key's."""
    data = {"inputs": [6, 7, 8, 10, 11], "targets": [30, 26, 31, 41, 47]}
    rest = {"learning_rate": 0.5, "label": 0, "log_odds": -0.9}
    exercise = solve_exercise("gradient-boosting-step", data | rest)
    marks = Marker().mark(exercise, 1, {"1c.1": "26", "1c.2": "39.5", "1d": "19.8"})
    assert (exercise.parts[3].answer, marks[3].blanks[0].verdict) == (19.9, "follow-through")


def test_a_comparison_that_an_error_made_close_may_go_either_way():
    """The rival's 0.4644 rounds to 0.465 by one honest route, and their 0.465 may be 0.4646."""
    right = {"true_positives": 35, "true_negatives": 323}
    wrong = {"false_positives": 27, "false_negatives": 15}
    rival = {"beta": 0.25, "rival_precision": 0.45, "rival_recall": 0.95}
    exercise = solve_exercise("precision-recall-fbeta", right | wrong | rival)

    def verdict(own):
        marks = Marker().mark(exercise, 1, {"1d": own, "1e.1": "0.465", "1e.2": "yes"})
        return marks[4].blanks[1].verdict

    assert (verdict("0.465"), verdict("0.48")) == ("follow-through", "wrong")


def test_an_error_that_as_written_ties_with_a_right_answer_is_followed():
    """The distances are 1.3435 and 1.0932."""
    exercise = draw_exercise("mahalanobis-distance", 4760)

    def verdict(first):
        marks = Marker().mark(exercise, 1, {"1c.1": first, "1c.2": "1.09", "1d": "equal"})
        return marks[3].blanks[0].verdict

    assert (verdict("1.09"), verdict("1.2"), verdict("1.34")) == (
        "follow-through",
        "wrong",
        "wrong",
    )


def test_an_error_that_as_written_lands_on_a_branch_goes_to_review():
    """With 26 the second multiplier is 0, and with 26.04 it is 0.001645."""
    exercise = draw_exercise("svm-dual", 5540)

    def verdict(second):
        typed = {"1a": "[[26, 8, -24], [8, 2, -6], [-24, -6, 26]]", "1b.2": second}
        return Marker().mark(exercise, 1, typed)[1].blanks[1].verdict

    assert (verdict("0.00165"), verdict("0.3")) == ("review", "wrong")


def test_a_slip_is_named_earns_its_share_and_is_paid_for_once():
    marks = mark("0.7", "0.5", "0.4", slip_credit=0.5)
    assert [(part.points, part.slip) for part in marks] == [
        (1, None),
        (1.5, "assumed-half"),
        (2, None),
    ]


def test_an_answer_that_may_follow_from_an_unreadable_one_is_reviewed():
    assert verdicts(mark("8-Oct", "0.54", "0.565")) == ["review", "right", "review"]


@pytest.mark.parametrize(
    "exercise",
    [replace(KAPPA, family="withdrawn"), replace(KAPPA, given=KAPPA.given | {"both_negative": 51})],
)
def test_without_its_solver_only_follow_through_goes_to_review(exercise):
    assert verdicts(mark("0.8", "0.54", "0.565", exercise=exercise)) == ["wrong", "right", "review"]
    assert verdicts(mark("0.7", "0.5", "0.348", exercise=exercise)) == ["right", "slip", "right"]


def test_parts_are_matched_by_name_when_one_is_left_out():
    _, chance, kappa = KAPPA.parts
    shorter = replace(
        KAPPA, parts=[replace(chance, label="a"), replace(kappa, label="b", points=2.5)]
    )
    assert [part.points for part in mark("0.6", "0.25", exercise=shorter)] == [0, 2.5]


def test_a_wrong_letter_is_not_followed():
    first, *rest = KAPPA.parts
    options = [Option("A", "0.7", 0.7), Option("B", "0.8", 0.8)]
    blank = replace(first.blanks[0], kind="choice", answer="A", tolerance=0, options=options)
    lettered = replace(KAPPA, parts=[replace(first, answer="A", blanks=[blank], slips=[]), *rest])
    assert verdicts(mark("b", "0.54", "0.565", exercise=lettered)) == ["wrong", "right", "wrong"]


def test_blanks_share_the_points_and_follow_from_one_another():
    data = {"durations": [1, 2, 3, 4], "event_observed": [True, True, True, False]}
    exercise = solve_exercise("kaplan-meier", data)
    # 0.6 in place of 0.75, and then times 2/3 and 1/2.
    survival = Marker().mark(exercise, 1, {"1b.1": "0.6", "1b.2": "0.4", "1b.3": "0.2"})[1]
    assert verdicts([survival]) == ["wrong", "follow-through", "follow-through"]
    assert survival.points == pytest.approx(survival.max_points * 2 / 3)


def test_the_simulated_students_notice_a_key_that_is_off():
    variant = seeded_variant(family_finder()("cohen-kappa"), "1")
    exercise = compose(variant, dict.fromkeys(("person", "colleague", "firm", "town"), "Ada"))
    assert not list(marking_faults(variant, exercise))
    *rest, last = exercise.parts
    off = replace(last, answer=9, blanks=[replace(last.blanks[0], answer=9)])
    faults = marking_faults(variant, replace(exercise, parts=[*rest, off]))
    assert any("honest rounder loses 1c" in fault for fault in faults)


@pytest.mark.parametrize(
    ("lang", "second"), [("en", "; or rounded the rank down"), ("bn", "। অথবা rank-কে নিচের")]
)
def test_two_slips_that_give_one_number_are_both_named(lang, second):
    """Using n for n + 1 and rounding down both give a rank that is one too low."""
    exercise = draw_exercise("split-conformal", 1, lang=lang)
    rank = exercise.parts[0]
    [blank] = Marker().mark(exercise, 1, {"1a": str(rank.answer - 1)})[0].blanks
    assert blank.verdict == "slip"
    assert "$n + 1$" in blank.note
    assert second in blank.note
