"""Answers that mlgen marks, and the formulas in them."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.question_files import exercise, family_of, refusal
from mlgen.marking.marker import Marker
from mlgen.questions.own.family import question_family
from mlgen.questions.own.variants import seeded_question
from mlgen.support.errors import MlgenError

WITH_N = "Of {{ n }}?\n## Numbers\nn = one of 4\n## Answer\n"


def part(answer):
    return exercise(f"Find it.\n## Answer\n{answer}").parts[0]


@pytest.mark.parametrize(
    ("typed", "answer", "tolerance", "label"),
    [
        ("12", 12, 0, ""),
        ("- 0.25", 0.25, 0.0006, ""),
        ("−3", -3, 0, ""),
        ("1e-3", 0.001, 6e-6, ""),
        ("1/8", 0.125, 0.0006, ""),
        ("-3^2", -9, 0, ""),
        ("(-3)^2", 9, 0, ""),
        ("2^3^2", 512, 0, ""),
        ("5%", 5, 0, "Answer (%):"),
        ("12% ± 1%", 12, 1, "Answer (%):"),
        ("200 +/- 5%", 200, 10, ""),
        ("42 ± 0.5 km/h", 42, 0.5, "Answer (km/h):"),
        ("42 m ± 1e-1 m", 42, 0.1, "Answer (m):"),
        ("3 per 1000", 3, 0, "Answer (per 1000):"),
        ("1204 parameters", 1204, 0, "Answer (parameters):"),
        ("Ratio a:b: 3", 3, 0, "Ratio a:b:"),
        ("How many? 3", 3, 0, "How many?"),
        ('The "best" # of trees: 3', 3, 0, 'The "best" # of trees:'),
        ("mu_0 = 3", 3, 0, ""),
        ("$12", 12, 0, r"Answer (\$):"),
        ("Cost: -$12.45 ± $0.01", -12.45, 0.01, r"Cost (\$):"),
        ("€3 per hour", 3, 0, "Answer (€ per hour):"),
        ("$P(A)$ = 3", 3, 0, "$P(A)$ ="),
        ("```\n3\n```", 3, 0, ""),
    ],
)
def test_a_number(typed, answer, tolerance, label):
    (blank,) = part(typed).blanks
    assert (blank.answer, blank.tolerance, blank.label) == (answer, tolerance, label)


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("1,000", "two ways"),
        ("max(1,000)", "two ways"),
        ("3,5", "decimals with a point"),
        ("1 000", "not a formula"),
        ("2n", "To multiply"),
        ("2 n", "write 2 * n"),
        ("2 pi", "write 2 * pi"),
        ("2 sqrt(n)", "to multiply"),
        ("5% * n", "unit"),
        ("n * 5%", "percentage as a decimal"),
        ("3 x 10^5", "printed as the unit"),
        ("1 in 6", "printed as the unit"),
        ("3 out of 4", "printed as the unit"),
        ("0.5 because of symmetry", "printed as the unit"),
        ("42 ± 0,5", "printed as the unit"),
        ("42 km ± 500 m", "same unit"),
        ("4.1-4.3", "4.2 ± 0.1"),
        ("between 4.1 and 4.3", "4.2 ± 0.1"),
        ("3 or 4", "not a yes or no"),
        ("2 + 2 = 4", "only the answer"),
        ("se = n / 2 = 2", "only the answer"),
        ("log(n)", "ln, log2 or log10"),
        ("e^2", "exp(1)"),
        ("the mean is four", "call the heading Solution"),
        ("round(n / 3, 2)", "± 0.01"),
        ("n * normal_quantile(0.975)", "no table for normal_quantile"),
        ("3\n4", "each needs a label"),
        ('A: 3\nB: "x"', "a part of their own"),
        ("0x10", "not a plain number"),
        ("__import__('os').mkdir('made')", "not a formula"),
        ("open('made', 'w')", "no function 'open'"),
        ("n.real", "not a formula"),
        ("-" * 400 + "1", "too many terms"),
        ("ceil(" * 30 + "n" + ")" * 30, "ceil and floor"),
        ("1 / (n - 4)", "divides by zero"),
        ("sqrt(-n)", "has no value"),
        ("9^9^9^9", "too large"),
        ("(1.000001^150)^500", "too large"),
        ("choose(10^9, 10^8)", "too large"),
        ("0.1^400", "too small"),
        ("0 ± 5%", "share of 0"),
        ("sqrt(2) ± 0", "widen it"),
        ("normal_cdf(1.234) ± 0.00001", "finer than the printed table"),
        ("n > t_critical(45, 0.025)", "printed table lacks"),
    ],
)
def test_what_could_be_misread_is_refused(typed, complaint):
    message = refusal(WITH_N + typed)
    assert complaint in message
    assert "q.md" in message
    assert "line 5" in message
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("typed", "note"),
    [
        ("42 ± 0.5", ""),
        ("3.14159 ± 0.0001", "Give your answer to within ±0.0001."),
        ("0.1234 ± 0", "Give your answer exactly."),
        ("1204 km", "Give your answer exactly."),
        ("12 km", ""),
        ("a = 1.5\nb = 1.2345 ± 0", "$b$: Give your answer exactly."),
    ],
)
def test_the_paper_says_when_three_figures_will_not_do(typed, note):
    assert part(typed).prompt == note


def test_words_and_truths():
    (blank,) = part('Name: "a: b" or “C #1”').blanks
    assert (blank.label, blank.answer, blank.also) == ("Name:", "a: b", ["C #1"])
    assert [(each.answer, each.shown) for each in part("A: False.\nB? yes").blanks] == [
        (False, "false"),
        (True, "yes"),
    ]


def test_a_decision_brings_its_table():
    assert exercise(WITH_N + "n > t_critical(9, 0.025)").tables == ["t"]


@pytest.mark.parametrize(
    ("answer", "typed", "points"),
    [
        ("5%", "5%", 1),
        ("5%", "5", 1),
        ("5%", "6%", 0),
        ("42 ± 0.5 km/h", "42.4 km/h", 1),
        ("42 ± 0.5 km/h", "42.6", 0),
        ("1204 parameters", "1200", 0),
        ("-3", "−3.0", 1),
        ("1/3", "0.333", 1),
        ("true", "False", 0),
    ],
)
def test_marking(answer, typed, points):
    made = exercise(f"Find it.\n## Answer\n{answer}")
    assert Marker().mark(made, 1, {"1a": typed})[0].points == points


def test_an_error_is_followed_through():
    text = """
        With {{ s }} and {{ n }}:
        ## Numbers
        s = one of 6
        n = one of 25
        ## Part a
        ### Answer
        se = s / sqrt(n)
        ## Part b
        Why?
        ## Part c
        ### Answer
        1.96 * se
        """
    marker = Marker(find_family=lambda _: family_of(text))
    marks = marker.mark(exercise(text), 1, {"1a": "1.37", "1c": "2.685"})
    assert [each.blanks[0].verdict for each in marks] == ["wrong", "review", "follow-through"]


PIECES = [
    *'nx02+-*/^(),=<%±:?#"|$',
    *("0.5", "1e-3", "{{", "}}", "sqrt(", "max(", "round("),
    *(" ", " to ", " in ", " if ", " else ", " or ", "one of ", "require ", "\n", "\nx = "),
    *("\n## Answer\n", "\n## Numbers\n", "\n## Part a\n", "\n## Rubric\n", "\n- [x] ", "\n- [ ] "),
]


@settings(max_examples=200)
@given(
    st.sampled_from([WITH_N, "{{ n }}\n## Numbers\nn = 1 to 9\nx = ", "Q "]),
    st.lists(st.sampled_from(PIECES), max_size=7),
)
def test_any_text_gives_a_question_or_a_message(opening, pieces):
    with suppress(MlgenError):
        assert seeded_question(question_family("q.md", opening + "".join(pieces)), "0").parts
