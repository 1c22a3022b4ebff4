import numpy as np
from scipy.special import stdtr, stdtrit

from mlgen.author import (
    Array,
    DataGivens,
    Draw,
    Label,
    Work,
    as_csv,
    computed,
    direction_shown,
    drawn_effect,
    is_clearly_above,
    p_value,
)

# For each story: the headings, the groups, and the outcome's mean and standard deviation.
SETTINGS = {
    "checkout": (("visit", "page", "seconds"), ["old", "new"], 95, 13),
    "clinic": (("patient", "care", "pressure"), ["usual", "coached"], 138, 10),
}


class Given(DataGivens, frozen=True):
    control: Label
    treated: Label


def _samples(values: Array, is_treated: Array) -> list[Array]:
    return [values[rows & ~np.isnan(values)] for rows in (is_treated, ~is_treated)]


def draw(random: Draw) -> Given:
    headings, groups, mean, spread = SETTINGS[random.story]
    rows, arrays = random.integer(180, 300), random.arrays
    is_treated = arrays.random_sample(rows) < 0.3
    values = arrays.normal(mean, spread * np.where(is_treated, random.choice((0.6, 1.5)), 1))
    values[arrays.permutation(rows)[: random.integer(4, 14)]] = np.nan
    new, old = _samples(values, is_treated)
    error = np.sqrt(new.var() / len(new) + old.var() / len(old))
    values[is_treated] += drawn_effect(random) * error - (new.mean() - old.mean())
    ids = random.integer(1001, 8000) + np.arange(rows)
    columns = ids, np.take(groups, is_treated), values.round(1)
    return Given(as_csv(dict(zip(headings, columns, strict=True))), *groups)


def solve(g: Given, work: Work) -> None:
    _, group, values = g.columns
    new, old = samples = _samples(values, group == g.treated)
    sizes = np.array([len(new), len(old)])
    work.steps("sizes", r"n_\text{#}", map(computed, sizes), at=[g.treated, g.control])
    sign = work.unless_slip(1, wrong_way_round=-1)
    difference = work.step("difference", "d", computed(sign * (new.mean() - old.mean())))
    work.ask("difference", difference, points=2)

    variances = np.array([each.var(ddof=work.unless_slip(1, divided_by_n=0)) for each in samples])
    shares = variances / sizes
    square, freedom = shares.sum(), shares.sum() ** 2 / (shares**2 / (sizes - 1)).sum()
    if work.slip("pooled"):
        freedom = sizes.sum() - 2.0
        square = (sizes - 1) @ variances / freedom * (1 / sizes).sum()
    error = work.step("error", r"\text{SE}", computed(np.sqrt(square)))
    t = work.step("t", "t", difference / error)
    nu = work.step("freedom", r"\nu", computed(freedom))
    tails = work.unless_slip(2, one_sided=1)
    p = work.step("p", "p", p_value(tails * stdtr(float(nu), -abs(float(t)))))
    work.ask("test", t, nu, p, points=4)

    quantile = work.unless_slip(stdtrit(float(nu), 0.975), normal_quantile=1.96)
    critical = work.step("critical", "t^*", computed(quantile))
    # From t, as the standard error has no box: so the interval follows from a student's own.
    error = work.step("same_error", r"\text{SE}", abs(difference / t))
    low = work.step("low", "L", difference - critical * error)
    work.ask("interval", low, work.step("high", "U", difference + critical * error), points=2)

    verdict = direction_shown(work, "verdict", difference, not is_clearly_above(work, p, 0.05))
    work.ask("verdict", verdict, points=2)
