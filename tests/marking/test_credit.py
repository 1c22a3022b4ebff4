import pytest
from msgspec.structs import replace

from helpers.marked_kappa import KAPPA, mark, verdicts
from mlgen import draw_exercise
from mlgen.marking.marker import TOO_FEW_FIGURES, Marker
from mlgen.model.exercise import Blank, Option
from mlgen.model.paper import Policy

VECTOR = Blank("vector", "", [1.234, -0.5678, 3.0, 0.96], [0.002] * 4, "")
STATEMENTS = [Option(letter, f"Statement {letter}.") for letter in "ABCD"]


def mark_blank(blank, typed, **policy):
    part = replace(KAPPA.parts[0], answer=blank.answer, blanks=[blank], slips=[], points=2)
    [marked] = mark(typed, exercise=replace(KAPPA, parts=[part]), **policy)
    assert marked.points == 2 * marked.blanks[0].credit
    return marked.blanks[0]


@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_a_followed_blank_earns_its_share(share):
    marks = mark("0.8", "0.54", "0.565", follow_through_credit=share)
    assert [part.points for part in marks] == [0, 3, 2 * share]


def test_nothing_is_reviewed_for_follow_through_that_would_earn_nothing():
    assert verdicts(mark("8-Oct", "0.54", "0.565", follow_through_credit=0))[2] == "wrong"


def test_a_slip_on_top_of_another_error_earns_slip_credit():
    """(0.8 - 0.54) / 0.54 is 0.481."""
    kappa = mark("0.8", "0.54", "0.481", slip_credit=0.5)[2]
    assert (kappa.points, kappa.slip) == (1, "divided-by-chance")
    assert mark("0.8", "0.54", "0.9", slip_credit=0.5)[2].points == 0


def test_a_blank_that_qualifies_twice_gets_the_better_share():
    def kappa(**policy):
        [blank] = mark("0.7", "0.5", "0.4", **policy)[2].blanks
        return blank.verdict, blank.credit

    assert kappa(slip_credit=0.5, follow_through_credit=0.25) == ("slip", 0.5)
    assert kappa(slip_credit=0.5, follow_through_credit=0.75) == ("follow-through", 0.75)


@pytest.mark.parametrize(
    ("blank", "typed", "credit"),
    [
        (KAPPA.parts[2].blanks[0], "0.35", 0.5),
        (KAPPA.parts[2].blanks[0], "0.3", 0.5),
        (KAPPA.parts[2].blanks[0], "0.34", 0),
        (KAPPA.parts[2].blanks[0], "0", 0),
        (Blank("number", "", 0.96, 0.002, ""), "1", 0),
        (VECTOR, "1.2, -0.57, 3, 0.96", 0.5),
        (VECTOR, "1.2, -0.57, 4, 0.96", 0),
    ],
)
def test_too_few_figures_earn_their_share(blank, typed, credit):
    marked = mark_blank(blank, typed, few_digits_credit=0.5)
    assert marked.credit == credit
    assert marked.note == TOO_FEW_FIGURES or not credit
    assert mark_blank(blank, typed).credit == 0


@pytest.mark.parametrize(
    ("blank", "typed", "credit"),
    [
        (VECTOR, "1.234, -0.568, 4, 0.96", 0.75),
        (VECTOR, "1.2, 0, 4, 0.96", 0.375),
        (replace(VECTOR, kind="direction"), "1.234, -0.568, 4, 0.96", 0),
        (Blank("letters", "", "AC", 0, "A, C", STATEMENTS), "A", 0.75),
        (Blank("letters", "", "AC", 0, "A, C", STATEMENTS), "B, D", 0),
        (Blank("letters", "", "AC", 0, "A, C", STATEMENTS), "", 0),
        (Blank("letters", "", "AC", 0, "A, C", STATEMENTS), "ABCD", 0),
        (Blank("letters", "", "ABCD", 0, "A, B, C, D", STATEMENTS), "ABCD", 1),
    ],
)
def test_each_entry_earns_its_share(blank, typed, credit):
    assert mark_blank(blank, typed, credit_by_entry=True, few_digits_credit=0.5).credit == credit


def test_an_entry_that_follows_earns_its_share():
    """The last is the mean plus the score times the component."""
    exercise = draw_exercise("pca", 1)
    mean = next(step.value for step in exercise.steps if step.name == "mean")
    score = 2 * exercise.parts[3].blanks[0].answer
    first = mean[0] + score * exercise.parts[2].answer[0]
    typed = {"1d.1": f"{score:.4g}", "1d.2": f"{first:.4g}, 999"}
    policy = Policy(follow_through_credit=0.5, credit_by_entry=True)
    assert Marker(policy).mark(exercise, 1, typed)[3].blanks[1].credit == 0.25


@pytest.mark.parametrize(
    ("blank", "key"),
    [
        (Blank("choice", "", "second", 0, "Model $B$", [Option("second", "Model $B$")]), "Model B"),
        (Blank("choice", "", True, 0, "flagged", [Option(True, "flagged")]), "flagged"),
        (Blank("choice", "", "C", 0, "(C) $0.92$", [Option("C", "$0.92$", 0.92)]), "(C) 0.92"),
        (Blank("choice", "", "B", 0, "B", STATEMENTS), "(B) Statement B."),
        (Blank("letters", "", "AC", 0, "A, C", STATEMENTS), "A, C"),
        (Blank("prose", "", "It **overfits**.", 0, "marked by the rubric"), "It overfits."),
    ],
)
def test_the_reviewer_sees_the_key_as_it_is_printed(blank, key):
    marked = mark_blank(blank, "one or the other")
    assert (marked.verdict, marked.key) == ("review", key)
