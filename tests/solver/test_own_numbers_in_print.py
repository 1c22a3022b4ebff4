"""Long data and extreme values print within the margins, with no false digits."""

import re
from fractions import Fraction

import pytest
from msgspec.structs import replace

from mlgen.api.families import draw_exercise, solve_exercise
from mlgen.author import average, sqrt, total, vector
from mlgen.checks.arithmetic import arithmetic_faults, line_fault
from mlgen.render.formulas import pieces, typeset
from mlgen.render.markup import equation_sides
from mlgen.render.ranges import accepted_range
from mlgen.render.terminal import exercise_text
from mlgen.solver.printed_lines import calculation_line
from mlgen.solver.work import Sheet, Work


def printed(make, size, in_table=False):
    sheet = Sheet()
    work = Work(sheet, 4)
    work.step("s", "s", make(work.let_each("x_#", [Fraction(i, 4) for i in range(size)])))
    return calculation_line(sheet.steps["s"][0], 4, in_table)


@pytest.mark.parametrize("size", range(3, 60, 4))
@pytest.mark.parametrize(
    "make",
    [
        average,
        lambda x: sqrt(total(sqrt(each) for each in x)),
        lambda x: 1 / total((abs(each - 3) for each in x), over="i"),
        lambda x: vector([average(x), average(x[1:])]),
    ],
)
def test_a_sum_of_any_length_fits_and_adds_up(make, size):
    line = printed(make, size)
    cut = [piece for side in equation_sides(line) for piece in pieces(side, True, 42)]
    assert max(typeset(piece, True).ems for piece in cut) < 48
    assert line_fault(line) is None


def test_a_sum_keeps_its_terms_wherever_it_can_be_broken():
    assert printed(total, 40).numbers.count("+") == 39
    assert printed(total, 5, in_table=True).numbers.count("+") == 4
    assert printed(total, 40, in_table=True).numbers == ""


def test_a_long_sum_under_a_root_shows_its_ends_and_its_value():
    line = printed(lambda x: sqrt(total(x)), 40)
    assert (line.formula, line.numbers) == (r"\sqrt{x_{1} + \cdots + x_{40}}", r"\sqrt{195}")


@pytest.mark.parametrize("logit", [30.1, 46.3, -40.2, 50])
def test_extreme_results_and_their_ranges_have_few_digits(logit):
    given = {"logits": [logit, 1.5, 0], "true_class_index": 1}
    exercise = solve_exercise("softmax-cross-entropy", given)
    assert not list(arithmetic_faults(exercise))
    assert not re.findall(r"\d{13}", exercise_text(exercise))


def test_a_huge_answer_has_a_short_range():
    given = draw_exercise("least-squares", 1).given | {"x": [1, 2, 4], "y": [1e14, 2e14, 7e14]}
    assert re.search(
        r"RSS = \S+ × 10\^27 \(\S{3,6}e27 to ",
        exercise_text(solve_exercise("least-squares", given)),
    )


def test_a_range_far_wider_than_its_answer_is_printed():
    blank = draw_exercise("lda", 1).parts[-1].blanks[0]
    assert "e45" in accepted_range(replace(blank, answer=0.18, tolerance=5e45))
