import numpy as np
from scipy.special import expit, ndtr

from mlgen.author import (
    Array,
    DataGivens,
    Draw,
    Fraction,
    Label,
    Work,
    as_csv,
    computed,
    direction_shown,
    drawn_effect,
    exp,
    is_clearly_above,
    p_value,
)

# For each story: the headings, the groups, and the range of each measured predictor.
SETTINGS = {
    "loans": (
        ("loan", "debt", "age", "channel", "defaulted"),
        ["branch", "online"],
        (5, 60),
        (21, 70),
    ),
    "churn": (
        ("customer", "fee", "months", "signup", "cancelled"),
        ["shop", "web"],
        (15, 70),
        (1, 48),
    ),
}
# scikit-learn stops early by default. These cover its coefficients, and its probabilities.
SLACK_OF_DUMMY, SLACK_OF_SLOPE, SLACK_OF_PROBABILITY = 0.002, 0.00005, 0.0005


class Given(DataGivens, frozen=True):
    reference: Label
    other: Label
    threshold: Fraction


def _fitted(design: Array, outcome: Array, penalty: float = 0) -> tuple[Array, Array]:
    """The coefficients and their standard errors, by Newton's method. The intercept is first."""
    coefficients, ridge = np.zeros(4), penalty * np.diag([0, 1, 1, 1])
    for _ in range(30):
        chances = expit(design @ coefficients)
        covariance = np.linalg.inv(design.T * chances * (1 - chances) @ design + ridge)
        step = covariance @ (design.T @ (outcome - chances) - ridge @ coefficients)
        coefficients = coefficients + step
        if abs(step).max() < 1e-11:
            return coefficients, np.sqrt(covariance.diagonal())
    raise ArithmeticError("the fit does not converge")


def draw(random: Draw) -> Given:
    headings, groups, *ranges = SETTINGS[random.story]
    rows, arrays = random.integer(280, 380), random.arrays
    first, second = (arrays.triangular(a, (2 * a + b) / 3, b, rows).round() for a, b in ranges)
    is_other = arrays.random_sample(rows) < 0.45
    effect = drawn_effect(random)
    # Chance moves an estimate by a standard error, so a clear effect needs more room.
    odds = 0.27 * effect * (1.1 if abs(effect) > 2 else 0.7) * (is_other - 0.45) - 0.8
    odds += arrays.uniform(0.05, 0.08) * (first - first.mean()) - 0.04 * (second - second.mean())
    ids = random.integer(1001, 8000) + np.arange(rows)
    columns = (
        ids,
        first,
        second,
        np.take(groups, is_other),
        arrays.random_sample(rows) < expit(odds),
    )
    text = as_csv(dict(zip(headings, columns, strict=True)))
    return Given(text, groups[0], groups[1], random.among("0.3", "0.35", "0.4"))


def solve(g: Given, work: Work) -> None:
    _, first, second, group, outcome = g.columns
    is_one = group == work.unless_slip(g.other, other_reference=g.reference)
    design = np.column_stack([np.ones(len(group)), first, second, is_one])
    coefficients, errors = _fitted(design, outcome, work.unless_slip(0, default_penalty=1))
    dummy = work.step("dummy", "b_D", computed(coefficients[3], SLACK_OF_DUMMY))
    work.ask("dummy", dummy, work.step("ratio", r"\text{OR}", exp(dummy)), points=3)

    slope = work.step("slope", "b_1", computed(coefficients[1], SLACK_OF_SLOPE))
    ten = work.unless_slip(exp(10 * slope), ten_times=10 * exp(slope))
    work.ask("ten", work.step("ten", r"\text{OR}_{10}", ten), points=2)

    margins = expit(design @ coefficients) - work.unless_slip(float(g.threshold), one_half=0.5)
    work.require(abs(margins).min() > SLACK_OF_PROBABILITY, "a row is on the threshold")
    flagged, happened = margins >= 0, outcome == 1
    cells = [a & b for b in (happened, ~happened) for a in (flagged, ~flagged)]
    counts = [computed(cell.sum()) for cell in cells]
    counts = work.steps("counts", r"\text{#}", counts, at=["TP", "FN", "FP", "TN"])
    work.ask("confusion", counts, points=4)

    z = work.step("z", "z", dummy / work.step("error", r"\text{SE}", computed(errors[3])))
    tails = 2 * float(ndtr(-abs(float(z))))
    work.require(tails > 1e-6, "the p-value is tiny")
    p = work.step("p", "p", p_value(tails))
    verdict = direction_shown(work, "verdict", dummy, not is_clearly_above(work, p, 0.05))
    work.ask("verdict", p, verdict, points=3)
