"""Question files whose answers are formulas."""

import pytest

from helpers.question_files import exercise, paper, refusal, save
from mlgen.checks.expressions import expression_faults, printed_elsewhere
from mlgen.checks.question_file import check_question
from mlgen.marking.marker import Marker
from mlgen.render.read_as import read_as

COST = """
The cost is $f(x) = {{ a }}x^2 - {{ b }}x$.

## Numbers
a = one of 3
b = one of 12
symbol x

## Part a
Find the derivative.

### Answer
$f'(x)$ = g = 2a*x - b
Slip: a*x - b  # forgot the 2.
Slip: 6x - 12  # made a slip that these numbers hide.

## Part b
Find the minimiser.

### Answer
best = b/(2a)
Follows: root of g for x

## Part c
Find the least cost.

### Answer
a*best^2 - b*best
Follows: a*x^2 - b*x, where x = best
"""


def marked(*typed, text=COST):
    row = dict(zip(("1a", "1b", "1c"), typed, strict=False))
    return [part.blanks[0] for part in Marker().mark(exercise(text), 1, row)]


def test_drawn_numbers_go_into_answers_and_slips_but_not_onto_the_paper():
    parts = exercise(COST).parts
    assert [part.answer for part in parts] == ["6*x - 12", "2", "-12"]
    assert [slip.answer for slip in parts[0].slips] == ["3*x - 12"]
    assert "The symbols for your answers are $x$." in paper(COST)
    assert "6*x" not in paper(COST)
    assert list(expression_faults(exercise(COST))) == []


@pytest.mark.parametrize(
    ("typed", "verdicts"),
    [
        (("6(x-2)", "x = 2", "-12"), "right right right"),
        (("3x-12", "4", "0"), "slip follow-through follow-through"),
        (("6x+12", "-2", "-12"), "wrong follow-through right"),
        (("6x+12", "5", ""), "wrong wrong unanswered"),
        (("6X+12", "-2", ""), "review review unanswered"),
        (("0", "7", ""), "wrong wrong unanswered"),
        (("x-x", "7", ""), "wrong wrong unanswered"),
        (("3x^2-12x", "", ""), "wrong unanswered unanswered"),
        (("d/dx(3x^2-12x)", "2", ""), "wrong right unanswered"),
    ],
)
def test_a_later_formula_may_follow_from_a_wrong_one(typed, verdicts):
    assert [each.verdict for each in marked(*typed)] == verdicts.split()


@pytest.mark.parametrize(
    ("typed", "verdicts"),
    [
        (("6x-11", "11/6", "-143/12"), "wrong follow-through follow-through"),
        (("6x-12", "200", "117600"), "right wrong review"),
        (("6x-18", "", "-9"), "wrong unanswered review"),
    ],
)
def test_a_constant_is_followed_if_plausible_and_a_skipped_step_is_reviewed(typed, verdicts):
    assert [each.verdict for each in marked(*typed)] == verdicts.split()


@pytest.mark.parametrize("answer", ["b/(2a)", "b/(2a) in terms of x"])
def test_a_constant_is_asked_for_exactly_and_in_no_symbols(answer):
    part = exercise(COST.replace("b/(2a)", answer)).parts[1]
    assert part.prompt == "Find the minimiser. Give your answer exactly."


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [("x + 2", "review"), ("2", "review"), ("x + 2\nFollows: nothing", "wrong")],
)
def test_what_may_build_on_a_wrong_formula_is_reviewed(answer, verdict):
    text = COST.partition("## Part b")[0] + f"## Part b\nGo on.\n### Answer\n{answer}"
    typed = "x + 7" if "x" in answer else "7"
    assert marked("6x+12", typed, text=text)[1].verdict == verdict
    assert marked("6x-12", typed, text=text)[1].verdict == "wrong"


def test_copying_what_is_to_be_expanded_earns_nothing():
    text = "Expand $(x + 3)^2$.\n## Numbers\nsymbol x\n## Answer\nx^2 + 6x + 9"
    verdicts = [marked(each, text=text)[0] for each in ("9+6x+x²", "(3+x)^2", "(x+3)(x+3)")]
    assert [each.verdict for each in verdicts] == ["right", "wrong", "review"]
    said = read_as(verdicts[1].value, exercise(text).parts[0].blanks[0], "en")
    assert said == "It was read as $(3 + x)^{2}$. That only repeats the question."


def test_a_bare_log_is_unclear_where_the_question_has_another_base():
    text = "Find the surprise in bits.\n## Numbers\nsymbol p from 0 to 1\n## Answer\n-log2(p)"
    assert "`log2`" in exercise(text).statement
    assert marked("-log p", text=text)[0].verdict == "review"


@pytest.mark.parametrize(
    ("numbers", "answer", "said"),
    [
        ("symbol x", "1/2x", "can be read as (1/2)*x or as 1/(2*x)"),
        ("symbol x > 0", "log(x)", "can be read as ln(x) or as log10(x)"),
        ("symbol x", "2x + t", "To add a symbol"),
        ("symbol x between 0 and 1", "x", "write a line such as `symbol x, y`"),
        ("symbol x from 3 to 1", "x", "smaller end first"),
        ("symbol x, x", "x", "has a value already"),
        ("symbol ln", "2", "cannot be a name"),
        ("symbol x from 0 to 1", "ln(x - 5)", "has no value for most values"),
        ("symbol x", "x/0", "divides by zero"),
        ("symbol x\na = 2 to 9", "a*x", "students are never told"),
        ("symbol x, y", "x*y in terms of x", "the answer uses y"),
        ("symbol x", "x\nSlip: 2x", "what the student did after a #"),
        ("symbol x", "x\nFollows: 2x", "uses no earlier answer"),
        ("symbol x", "x\nFollows: g[x = 1]", "is not an earlier answer"),
        ("symbol x", "A: x\nB: 3", "a part of their own"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(numbers, answer, said):
    message = refusal(f"Find it.\n## Numbers\n{numbers}\n## Answer\n{answer}")
    assert said in message
    assert "line " in message


def test_check_finds_a_formula_that_does_not_follow_or_is_printed():
    report = check_question(save(COST.replace("b/(2a)", "b/a")), 1)
    assert [fault.check for fault in report.faults] == ["follows"]
    printed = exercise(COST.replace("Find the derivative.", "Show that it is $6x - 12$."))
    assert [check for check, _ in expression_faults(printed)] == ["giveaway"]
    later = exercise(COST.replace("Find the minimiser.", "Solve $6x - 12 = 0$."))
    assert list(printed_elsewhere(later)) == ["a later part prints the answer to (a)"]
