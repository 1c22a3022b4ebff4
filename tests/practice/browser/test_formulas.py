"""Formulas on the page, against the marker."""

import random

from helpers.expression_cases import EXPRESSION_CASES, asking
from mlgen.api.families import draw_exercise
from mlgen.families.derivations import derivations
from practice.browser.test_judging import disagreements
from practice.browser.test_own_questions import checked
from practice.pages import families_in, make_page

SCRAPS = [
    *"xxxzbpn22213++--**//^^(())|| ={}e.,'²½√σ−২\\_X",
    *("ln", "log ", "exp(", "x̄", "w1", r"\frac{x}{2}", "1/2", "d/dx", "tanh^2", "1e-3", "(x)"),
]


def test_page_and_marker_read_formulas_alike(visit):
    draw, asked = random.Random(1), [asking("x/2"), asking("2*x", has_other_logs=True)]
    trials = [(part, [[typed]], 4) for part, typed, _ in EXPRESSION_CASES]
    for _ in range(800):
        typed = "".join(draw.choices(SCRAPS, k=draw.randint(1, 6)))
        trials.append((draw.choice(asked), [[typed]], 4))
    trials += [
        (part, [[each] for each in part.by_blank(answer)], 4)
        for name in derivations()
        for part in draw_exercise(name, 1).parts
        for answer in (part.answer, *(slip.answer for slip in part.slips))
    ]
    assert disagreements(visit(), trials) == []


def test_a_student_sees_how_a_formula_was_read(visit, tmp_path):
    html = make_page(tmp_path / "page.html", "--families derive-ridge --variants 1 --seed 1")
    rules = families_in(html)["derive-ridge"]["variants"][0]["parts"][1]
    form = visit("derive-ridge/1", tmp_path / "page.html").locator("form").nth(1)
    form.locator("input").fill("Sxy/2λ")
    assert "more than one way" in checked(form)
    form.locator("input").fill("Sxy/(2λ)")
    assert "It was read as S_xy/(2*lambda)" in checked(form)
    form.locator("input").fill(rules["slips"][0]["targets"][0]["answer"])
    assert "You shrank the weight towards 0." in checked(form)
    form.locator("input").fill(rules["blanks"][0]["answer"])
    assert checked(form).startswith("That is right.")
