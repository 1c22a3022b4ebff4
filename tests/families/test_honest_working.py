"""Honest working is right, whichever route it takes and with the figures that its part asks for."""

import json
from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from helpers.command_line import papers, run
from mlgen.api.families import draw_exercise, solve_exercise
from mlgen.author import either, in_any_order, num, total
from mlgen.checks.other_orders import by_other_route, multiplied_out, regrouped
from mlgen.checks.printed_formulas import formula_results
from mlgen.checks.rounding_students import Rounder
from mlgen.families.bank import open_bank
from mlgen.families.family import load_family
from mlgen.families.variant import solve_variant
from mlgen.marking.marker import Marker
from mlgen.solver.numbers import round_significant
from mlgen.solver.rounding import error_bound
from mlgen.solver.work import Sheet, Work

CUPED = {"covariance": 136, "covariate_variance": 256, "outcome_variance": 289, "sample_size": 3600}
FOREST = {"tree_variance": 28, "correlation": 0.7, "trees": 10, "margin": 0.01}
HOEFFDING = {"hypotheses": 100, "delta": 0.05, "epsilon": 0.02, "fixed_n": 17_300}
ROUNDS_ALL = Rounder(4, lambda: True)


def verdict(exercise, column, typed):
    marks = Marker().mark(exercise, 1, {column: typed})
    return next(blank.verdict for part in marks for blank in part.blanks if blank.column == column)


def solved(family, given):
    family = load_family(open_bank().find(family))
    return solve_variant(family, family.read_givens(given))


@pytest.mark.parametrize(
    ("family", "given", "column", "right", "wrong"),
    [
        # 216.75 is carried as 216.8, and 3600 x 216.8 / 289 = 2700.6.
        ("cuped", CUPED, "1d", ["899", "900"], ["897", "902"]),
        # 1.01 x 19.6 is carried as 19.80, and 8.4 / 0.20 = 42.
        ("ensemble-variance", FOREST, "1b", ["42", "43"], ["41", "45"]),
    ],
)
def test_a_count_accepts_another_route_and_papers_avoid_it(family, given, column, right, wrong):
    exercise = solve_exercise(family, given)
    assert {verdict(exercise, column, typed) for typed in right} == {"right"}
    assert {verdict(exercise, column, typed) for typed in wrong} == {"wrong"}
    assert "rounding could change the count" in solved(family, given).sheet.objections[0]


def test_a_slip_that_is_right_once_it_is_rounded_counts_as_hidden():
    """Its -1.004 is written as -1.00, and the answer is -0.9991."""
    biases = {"global_mean": 7.4, "user_bias": -0.4, "item_bias": -0.6, "rating": 6}
    factors = {"user_factors": [1.1, -0.9], "item_factors": [-0.8, -1.1]}
    rates = {"learning_rate": 0.1, "penalty": 0.5}
    variant = solved("matrix-factorisation-step", biases | factors | rates)
    assert variant.hides("updated-user-factors")


def test_routes_that_disagree_are_the_authors_error():
    with pytest.raises(AssertionError, match="the routes to 'x' give 2 and 3"):
        Work(Sheet(), 4).step("x", "x", either(num(1) + 1, num(1) + 2))


def test_a_product_in_any_order_has_the_error_of_its_worst_order():
    assert error_bound(num(2) * 3 / 3, 4) == 0
    # Two thirds is carried as 0.6667, which gives 2.0001.
    assert error_bound(in_any_order(num(2) * 3 / 3), 4) >= 0.0001


def test_only_the_parts_that_need_six_figures_ask_for_them():
    exercise = solve_exercise("hoeffding-bound", HOEFFDING)
    assert [exercise.precision_of(part) for part in exercise.parts] == [6, 4, 6, 4]
    assert ["6 significant" in part.prompt for part in exercise.parts] == [True, False, True, False]
    assert verdict(exercise, "1b", "0.0155") == "right"
    assert verdict(exercise, "1b", "0.0157") == "wrong"
    # ln(4000) / 0.0008 = 10367.6; with four figures it would be 10370.
    assert [verdict(exercise, "1a", n) for n in ("10368", "10370")] == ["right", "wrong"]
    assert draw_exercise("hoeffding-bound", 1, lang="bn").parts[0].precision == 6


def test_recompute_mends_a_stored_range_and_says_so(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("exam --seed 1 --families hoeffding-bound --out e")
    stored = json.loads(Path("e/manifest.json").read_bytes())
    part = stored["papers"][0]["exercises"][0]["parts"][1]
    today, part["prompt"] = part["tolerance"], "As it was issued."
    part["tolerance"] = part["blanks"][0]["tolerance"] = today / 100
    Path("e/manifest.json").write_text(json.dumps(stored))
    assert "range of hoeffding-bound (b) changed on 1 of" in run("key e --recompute")
    mended = papers("e")["A"]["exercises"][0]["parts"][1]
    assert (mended["prompt"], mended["blanks"][0]["tolerance"]) == ("As it was issued.", today)


def test_other_orders_keep_the_value_and_round_differently():
    def results(reorder, expression):
        orders = [reorder(expression, Random(seed)) for seed in range(20)]
        assert {order.value for order in orders} == {expression.value}
        return {float(ROUNDS_ALL(order)) for order in orders}

    assert results(regrouped, num(1) * 3 / 3) == {1, 0.9999}
    assert results(multiplied_out, total([num(1), num(1), num(1)]) / 3) == {0.9999}
    assert results(by_other_route, either(num(3) / 3, num(1) / 3 * 3) * 1) == {0.9999}


def test_a_student_puts_numbers_into_the_printed_formula():
    def rounded(value):
        return Fraction(round_significant(value, 2))

    sheet = solved("cuped", CUPED).sheet
    found = formula_results(
        r"It is $(1 - \rho^2) s_Y^2$, for any $\sum_i x_i$.", sheet, sheet, rounded
    )
    assert found == {("adjusted_variance", 0, 0): 220}
