"""Reading, printing, simplifying and differentiating formulas."""

import random

import numpy as np
import pytest

from helpers.expression_cases import EXPRESSION_CASES, SYMBOLS
from mlgen.expressions.comparing import likeness, points_of, values_of
from mlgen.expressions.folding import folded
from mlgen.expressions.following import derivative
from mlgen.expressions.parsing import parsed, readings
from mlgen.expressions.printing import as_tex, as_text
from mlgen.expressions.records import Symbol
from mlgen.expressions.tokens import FUNCTIONS, plain
from mlgen.expressions.tree import substituted
from mlgen.render.formulas import typeset
from practice.cases import graded

NAMES = tuple(each.name for each in SYMBOLS)


def test_each_typed_formula_gets_its_verdict():
    found = [(typed, graded(part, [[typed]])[0], [x]) for part, typed, x in EXPRESSION_CASES]
    assert [each for each in found if each[1] != each[2]] == []


def random_tree(draw, depth):
    if not depth or draw.random() < 0.2:
        leaves = [("symbol", x) for x in ("x", "b", "p", "w_1", "pi")]
        return draw.choice(leaves + [("number", x) for x in ("1", "2", "3", "0.5")])
    name = draw.choice([*"+-*/^*/", "minus", "sqrt", "ln", "abs"])
    return (name, *(random_tree(draw, depth - 1) for _ in range(2 if name in "+-*/^" else 1)))


def test_a_printed_formula_reads_back_in_one_way_and_folds_to_the_same_value():
    draw = random.Random(1)
    for tree in (random_tree(draw, 3) for _ in range(200)):
        assert readings(as_text(tree), NAMES).likely == [tree]
        if likeness(tree, tree, SYMBOLS) == "same":
            assert likeness(tree, folded(tree), SYMBOLS) == "same", as_text(tree)
            tex = as_tex(tree, SYMBOLS)
            typeset(tex, False)
            assert likeness(tree, readings(plain(tex), NAMES).likely[0], SYMBOLS) == "same", tex


@pytest.mark.parametrize(
    ("written", "printed"),
    [
        ("2*3*x^(3 - 1)", "6*x^2"),
        ("1*x^(2 - 1) + 0*b - -2", "x + 2"),
        ("(2/6)*(x + 2 + 2)", "(x + 4)/3"),
        ("ln(x)/(2*4)", "(1/8)*ln(x)"),
        ("9^9^9*x", "9^387420489*x"),
    ],
)
def test_drawn_numbers_are_worked_out(written, printed):
    assert as_text(folded(parsed(written, NAMES))) == printed


def test_each_rule_of_differentiation_matches_a_difference():
    calls = [f"{name}(p^2 + p/3)" for name in FUNCTIONS]
    for tree in (parsed(each, NAMES) for each in (*calls, "p^p", "-p/(2 - p)", "(p - 3)^3")):
        high, low = (
            values_of(substituted(tree, {"p": parsed(f"p {sign} 1e-6", NAMES)}), SYMBOLS).value
            for sign in "+-"
        )
        found = values_of(derivative(tree, "p"), SYMBOLS).value
        assert np.allclose(found, (high - low) / 2e-6, rtol=1e-4, atol=1e-7), as_text(tree)


def test_points_cover_their_domain_and_never_change():
    assert {*points_of(Symbol("n", "n", 2, 6, is_whole=True))} == {2, 3, 4, 5, 6}
    anywhere = points_of(Symbol("x", "x"))
    assert min(anywhere) < -15 < 15 < max(anywhere)
    assert points_of(Symbol("p", "p", 0, 1))[0] == pytest.approx(0.38931997)
