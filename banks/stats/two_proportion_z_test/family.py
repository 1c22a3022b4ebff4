from statistics import NormalDist

import numpy as np

from mlgen.author import Count, Draw, Fraction, Givens, Plot, PositiveCount, Work, normal_cdf, sqrt

# For each story: the range of A's rate, and the unit of an arm's size.
SETTINGS = {
    "checkout": ("0.03", "0.12", 1000),
    "email": ("0.15", "0.35", 500),
    "reminders": ("0.55", "0.8", 100),
}


class Given(Givens, frozen=True):
    """Each list holds arm A, then arm B."""

    conversions: list[Count]
    users: list[PositiveCount]
    alpha: Fraction = Fraction("0.05")

    def validate(self) -> None:
        self.need_length("conversions", 2, 2)
        self.need_length("users", 2, 2)
        within = all(x <= n for x, n in zip(self.conversions, self.users, strict=True))
        self.need("conversions", within, "be at most 'users' in each arm")
        self.need_probability("alpha")


def draw(random: Draw) -> Given:
    low, high, unit = SETTINGS[random.story]
    users = [unit * size for size in random.sample(range(3, 13), 2)]
    grain = Fraction(1, unit)
    rate = random.decimal(low, high, grain)
    error = float(rate * (1 - rate) * sum(Fraction(1, n) for n in users)) ** 0.5
    z = random.choice((1, 1, -1)) * random.decimal("1.1", "2.8", "0.1")
    other = rate + grain * round(float(z / grain) * error)
    alpha = random.among("0.05", "0.05", "0.05", "0.01", "0.1")
    return Given([int(rate * users[0]), int(other * users[1])], users, alpha)


def solve(g: Given, work: Work) -> None:
    x_a, x_b = work.let_each("x_#", g.conversions, at="AB")
    n_a, n_b = work.let_each("n_#", g.users, at="AB")

    p_a, p_b = work.steps("rates", r"\hat p_#", [x_a / n_a, x_b / n_b], at="AB")
    difference = work.step("difference", "d", p_a - p_b if work.slip("reversed") else p_b - p_a)
    together = (p_a + p_b) / 2 if work.slip("rates-averaged") else (x_a + x_b) / (n_a + n_b)
    pooled = work.step("pooled_rate", r"\hat p", together)
    work.ask("rates", difference, pooled, points=2)

    sizes = 1 / (n_a + n_b) if work.slip("one-sample") else 1 / n_a + 1 / n_b
    error = work.step("standard_error", r"\mathrm{SE}", sqrt(pooled * (1 - pooled) * sizes))
    work.ask("standard_error", error, points=2)

    if sum(g.conversions) in (0, sum(g.users)):
        for part in ("z", "p_value", "verdict"):
            work.leave_out(part, "no-spread")
        return
    z = work.step("z", "z", difference / error)
    work.ask("z", z, points=1)

    tail = normal_cdf(-abs(z))
    p_value = work.step("p_value", "p", work.unless_slip(2 * tail, one_tail=tail))
    work.ask("p_value", p_value, points=2)

    significant = work.compare("significant", p_value, "<=", work.let(r"\alpha", g.alpha))
    work.ask("verdict", significant, points=1)
    work.figure("null", lambda: _tails(float(z)))


def _tails(z: float) -> Plot:
    density, edge = NormalDist().pdf, max(4, abs(z) + 1)
    tail = np.linspace(abs(z), edge, 30).tolist()
    floor, heights = [0] * len(tail), [density(x) for x in tail]
    return (
        Plot(x_limits=(-edge, edge), y_limits=(0, 0.42))
        .band(tail, floor, heights, legend="tails")
        .band([-x for x in tail], floor, heights)
        .curve(density, -4, 4)
        .upright(z, legend="observed")
    )
