"""Any expression, printed and typed into the independent calculator, gives its printed result."""

import operator
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from mlgen import author
from mlgen.author import exp, ln, matrix, maximum, num, sqrt, total
from mlgen.checks.arithmetic import line_fault
from mlgen.checks.typography import text_fault
from mlgen.solver.printed_lines import calculation_line, column_heading
from mlgen.solver.tex import formula_tex
from mlgen.solver.work import Sheet, Work

UNARY = [
    operator.neg,
    abs,
    lambda x: x**2,
    lambda x: sqrt(x**2 + 1),
    lambda x: ln(abs(x) + 2),
    lambda x: exp(-abs(x) / 50),
    author.sigmoid,
]
BINARY = [operator.add, operator.sub, operator.mul, operator.truediv, maximum]
LEAVES = st.tuples(
    st.sampled_from(["given", "step", "fraction"]), st.fractions(-20, 20, max_denominator=13)
)
TREES = st.recursive(
    LEAVES,
    lambda inner: (
        st.tuples(st.sampled_from(UNARY), inner) | st.tuples(st.sampled_from(BINARY), inner, inner)
    ),
    max_leaves=6,
)


def new_work():
    sheet = Sheet()
    return sheet, Work(sheet, 4)


def built(tree, work):
    head, *rest = tree
    if head == "given":
        return work.let("a", rest[0])
    if isinstance(head, str):
        return work.step("earlier", "s_#", num(rest[0]) + 0, fraction=head == "fraction")
    return head(*(built(each, work) for each in rest))


@settings(max_examples=400)
@given(TREES)
def test_every_line_survives_the_calculator(tree):
    sheet, work = new_work()
    try:
        work.step("result", "y", built(tree, work))
    except ArithmeticError:
        assume(False)
    line = calculation_line(sheet.steps["result"][0], 4)
    assert line_fault(line) is None
    assert text_fault(f"${line.numbers or line.result}$") is None


def test_operands_get_the_digits_that_cancellation_needs():
    sheet, work = new_work()
    first, second = work.steps("roots", "r_#", [sqrt(1001), sqrt(1000)])
    work.step("gap", "d", first - second)
    line = calculation_line(sheet.steps["gap"][0], 4)
    assert (line.formula, line.result) == ("r_{1} - r_{2}", "0.01581")
    assert len(line.numbers) > len("31.6386 - 31.6228")
    assert line_fault(line) is None


def test_rational_work_stays_exact():
    assert (num(Fraction("0.1")) + Fraction("0.2")).value == Fraction("0.3")
    assert sqrt(Fraction(9, 4)).value == Fraction(3, 2)
    assert author.ceil(num(210) * Fraction("0.01") / Fraction("0.7")).value == 3
    assert (sqrt(2) * sqrt(2) - 2).value == 0


def test_brackets_appear_where_they_are_needed():
    _, work = new_work()
    a, b, c = (work.let(name, 2) for name in "abc")
    assert formula_tex(a - (b - c)) == "a - (b - c)"
    assert formula_tex(-(a + b) * c) == r"-(a + b)\,c"
    assert formula_tex((a / (b * c)) / 2) == r"\frac{a/(b\,c)}{2}"
    assert formula_tex((a**2) ** 3) == "(a^{2})^{3}"


def test_a_sum_and_a_column_are_written_with_their_general_term():
    sheet, work = new_work()
    x, mean = work.let_each("x_#", [1, 2, 6]), work.let("m", 3)
    assert (
        formula_tex(total(((each - mean) ** 2 for each in x), over="i"))
        == r"\sum_{i} (x_{i} - m)^{2}"
    )
    level = mean
    for each in x:
        level = work.step("levels", "l_#", level + each)
    assert column_heading(sheet.steps["levels"], "t").formula == "l_{t-1} + x_{t}"


def test_a_column_whose_first_row_takes_another_branch_has_no_formula():
    sheet, work = new_work()
    x = work.let_each("x_#", [1, -2, -6])
    work.steps("costs", "c_#", [2 * each if each.value > 0 else abs(each) for each in x])
    assert column_heading(sheet.steps["costs"], "i").formula == ""


@pytest.mark.parametrize(
    ("root", "is_refused"), [("0.123450001", True), ("0.123451", False), ("0.12345", False)]
)
def test_a_result_that_only_very_long_operands_could_round_is_drawn_again(root, is_refused):
    sheet, work = new_work()
    work.step("root", "r", exp(ln(Fraction(root))))
    assert bool(sheet.objections) == is_refused


def test_matrix_lines_survive_the_calculator():
    sheet, work = new_work()
    a = work.step("a", "A", matrix([[sqrt(2), -1], [Fraction(1, 3), 4]]))
    v = work.let_vector("v", [1, -2])
    result = work.step("w", "w", (a.T @ a @ v) / 3 - 2 * v)
    plain = np.array([[2**0.5, -1], [1 / 3, 4]])
    assert result.value == pytest.approx(plain.T @ plain @ [1, -2] / 3 - [2, -4])
    assert line_fault(calculation_line(sheet.steps["w"][0], 4)) is None


def test_roots_that_cancel_tie_with_the_exact_value():
    for hundredths in range(1, 100):
        exact = Fraction(hundredths, 100)
        rooted = sqrt(2 * exact**2) / sqrt(2)
        assert rooted == exact
        assert rooted < exact + Fraction(1, 10**13)
