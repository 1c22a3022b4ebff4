import numpy as np
from scipy.special import expit, stdtr

from mlgen.author import (
    Count,
    DataGivens,
    Draw,
    Label,
    Work,
    as_csv,
    computed,
    direction_shown,
    drawn_effect,
    is_clearly_above,
    linear_fit,
    p_value,
)

# For each story: the headings, the groups, the confounder's mean and deviation, and the outcome's
# mean and noise. A low confounder makes the treatment likelier.
SETTINGS = {
    "tutoring": (("pupil", "lessons", "entry", "final"), ["usual", "tutored"], (55, 11), (58, 5)),
    "surgery": (("patient", "method", "severity", "days"), ["open", "keyhole"], (50, 12), (34, 3)),
}


class Given(DataGivens, frozen=True):
    reference: Label
    treated: Label
    # The confounder's value for the prediction.
    at: Count


def draw(random: Draw) -> Given:
    headings, groups, (centre, spread), (mean, noise) = SETTINGS[random.story]
    rows, arrays = random.integer(220, 340), random.arrays
    x = arrays.normal(centre, spread, rows).clip(5, 95).round()
    is_treated = arrays.random_sample(rows) < expit(-1.6 * (x - centre) / spread - 0.3)
    errors = linear_fit(arrays.normal(0, noise, rows), is_treated, x)
    # The crude gap is drawn apart from the adjusted one, and so does not tell it.
    crude, effect = errors.errors[1] * np.array([-arrays.uniform(6.5, 8.5), drawn_effect(random)])
    slope = (crude - effect) / (x[is_treated].mean() - x[~is_treated].mean())
    y = mean + effect * is_treated + slope * (x - centre) + errors.residuals
    random.require(0 < y.min() < y.max() < 100, "an outcome is impossible")
    columns = (
        random.integer(1001, 8000) + np.arange(rows),
        np.take(groups, is_treated),
        x,
        y.round(),
    )
    text = as_csv(dict(zip(headings, columns, strict=True)))
    return Given(text, groups[0], groups[1], random.integer(40, 60))


def solve(g: Given, work: Work) -> None:
    _, group, x, y = g.columns
    coded = work.unless_slip(g.treated, other_reference=g.reference)
    dummy, intercept = group == coded, not work.slip("no-intercept")
    alone = linear_fit(y, dummy, intercept=intercept)
    crude = work.step("crude", "c", computed(alone.coefficients[-1]))
    work.ask("crude", crude, points=2)

    fit = linear_fit(y, dummy, x, intercept=intercept)
    constant = work.step("constant", "b_0", computed(fit.coefficients[0] * intercept))
    effect = work.step("effect", "b_1", computed(fit.coefficients[-2]))
    slope = work.step("slope", "b_2", computed(fit.coefficients[-1]))
    error = work.step("error", r"\text{SE}", computed(fit.errors[-2]))
    t = work.step("t", "t", effect / error)
    p = work.step("p", "p", p_value(2 * stdtr(len(y) - len(fit.errors), -abs(float(t)))))
    work.ask("adjusted", effect, error, p, points=4)

    has_dummy = coded == g.treated and not work.slip("no-dummy")
    line = (constant + effect if has_dummy else constant) + slope * work.let("x", g.at)
    work.ask("prediction", work.step("prediction", r"\hat y", line), points=2)

    is_shown = not is_clearly_above(work, p, 0.05)
    work.ask("verdict", direction_shown(work, "verdict", effect * crude, is_shown), points=2)
