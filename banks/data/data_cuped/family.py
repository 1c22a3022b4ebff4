import numpy as np

from mlgen.author import (
    Array,
    DataGivens,
    Draw,
    Work,
    as_csv,
    computed,
    direction_shown,
    drawn_effect,
    is_clearly_above,
)

# For each story: the first heading, and the outcome's mean.
SETTINGS = {"groceries": ("customer", 180), "listening": ("listener", 320)}
ARMS = ["control", "treatment"]


class Given(DataGivens, frozen=True):
    pass


def _gap(values: Array, is_treated: Array) -> tuple[float, float]:
    """The difference between the arms' means, and its standard error."""
    new, old = values[is_treated], values[~is_treated]
    return new.mean() - old.mean(), np.sqrt(sum(x.var(ddof=1) / len(x) for x in (new, old)))


def draw(random: Draw) -> Given:
    first, mean = SETTINGS[random.story]
    rows, arrays, kept = random.integer(260, 400), random.arrays, random.arrays.uniform(0.5, 0.8)
    is_treated, before = arrays.random_sample(rows) < 0.5, arrays.gamma(7, mean / 7, rows)
    rest = arrays.gamma(5, (1.05 - kept) * mean / 5, rows)
    gap, error = _gap(rest, is_treated)
    during = kept * before + rest + (drawn_effect(random) * error - gap) * is_treated
    columns = {
        "arm": np.take(ARMS, is_treated),
        "before": before.round(1),
        "during": during.round(1),
    }
    return Given(as_csv({first: random.integer(1001, 8000) + np.arange(rows)} | columns))


def solve(g: Given, work: Work) -> None:
    _, arm, before, during = g.columns
    is_treated = arm == ARMS[1]
    gap, error = map(computed, _gap(during, is_treated))
    plain = work.step("plain", "d_Y", gap)
    work.require(abs(float(gap)) > 0.1, "the plain difference is near 0")
    work.ask("plain", plain, work.step("plain_error", r"\text{SE}_Y", error), points=2)

    covariance = work.step("covariance", "s_{XY}", computed(np.cov(before, during)[0, 1]))
    divisor = work.unless_slip(before, wrong_variance=during)
    variance = computed(divisor.var(ddof=work.unless_slip(1, mixed_divisors=0)))
    theta = work.step("theta", r"\theta", covariance / work.step("variance", "s_X^2", variance))
    work.ask("theta", theta, points=2)

    if work.slip("own-means"):
        before = before - np.where(
            is_treated, before[is_treated].mean(), before[~is_treated].mean()
        )
    imbalance = work.step("imbalance", "d_X", computed(_gap(before, is_treated)[0]))
    adjusted = work.step("adjusted", "d_Z", plain - theta * imbalance)
    error = computed(_gap(during - float(theta) * before, is_treated)[1])
    error = work.step("adjusted_error", r"\text{SE}_Z", error)
    work.ask("adjusted", adjusted, error, points=4)

    z = work.step("z", "z", adjusted / error)
    verdict = direction_shown(work, "verdict", z, is_clearly_above(work, abs(z), 1.96))
    work.ask("verdict", verdict, points=2)
