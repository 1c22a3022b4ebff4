from statistics import NormalDist

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    PositiveCount,
    Work,
    ceil,
    floor,
    normal_quantile,
    sqrt,
)

# For each story: the range of the baseline, the changes worth finding, and the daily intake.
# Smaller changes would leave the two standard deviations the same to three figures.
SETTINGS = {
    "signup": ("0.08", "0.18", ("0.045", "0.05", "0.055", "0.06"), range(60, 310, 10)),
    "returns": ("0.2", "0.35", ("-0.06", "-0.07", "-0.075", "-0.08"), range(40, 210, 10)),
    "screening": ("0.4", "0.7", ("0.08", "0.09", "0.1", "0.12"), range(20, 125, 5)),
}


class Given(Givens, frozen=True):
    baseline_rate: Fraction
    target_rate: Fraction
    alpha: Fraction = Fraction("0.05")
    power: Fraction = Fraction("0.8")
    # Into both arms together.
    daily_users: PositiveCount = 1000

    def validate(self) -> None:
        self.need_probability("baseline_rate", "target_rate", strictly=False)
        varies = {self.baseline_rate, self.target_rate} != {0, 1}
        self.need(
            "target_rate", varies, "lie strictly between 0 and 1 when 'baseline_rate' does not"
        )
        self.need_probability("alpha", "power")
        apart = abs(self.target_rate - self.baseline_rate) >= Fraction("0.00001")
        self.need("target_rate", apart, "differ from 'baseline_rate' by at least 0.00001")
        self.need("power", self.power > self.alpha, "be above 'alpha'")


def draw(random: Draw) -> Given:
    low, high, changes, intakes = SETTINGS[random.story]
    baseline = random.decimal(low, high, "0.01")
    return Given(
        baseline_rate=baseline,
        target_rate=baseline + random.among(*changes),
        alpha=random.among("0.05", "0.05", "0.01", "0.1"),
        power=random.among("0.8", "0.85", "0.9"),
        daily_users=random.choice(intakes),
    )


def solve(g: Given, work: Work) -> None:
    p_a, p_b = work.let("p_A", g.baseline_rate), work.let("p_B", g.target_rate)
    alpha, power = work.let(r"\alpha", g.alpha), work.let(r"1 - \beta", g.power)

    pooled = work.step("pooled_rate", r"\bar p", (p_a + p_b) / 2)
    one_arm = pooled * (1 - pooled)
    both_arms = one_arm if work.slip("one-variance") else 2 * pooled * (1 - pooled)
    null = work.step("null_sd", "s_0", sqrt(both_arms))
    alternative = work.step("alternative_sd", "s_1", sqrt(p_a * (1 - p_a) + p_b * (1 - p_b)))
    work.ask("spreads", null, alternative, points=3)

    z_alpha = work.step("z_alpha", r"z_{1-\alpha/2}", normal_quantile(1 - alpha / 2))
    z_power = work.step("z_power", r"z_{1-\beta}", normal_quantile(power))
    first = work.step("null_term", "u", z_alpha * null)
    second = work.step("alternative_term", "v", z_power * alternative)
    reach = first if work.slip("power-left-out") else first + second
    numerator = work.step("numerator", "w", reach**2)
    unrounded = work.step("n_unrounded", "n_0", numerator / (p_b - p_a) ** 2)
    n = work.step("n_per_arm", "n", (floor if work.slip("rounded-down") else ceil)(unrounded))
    work.ask("size", n, points=3)

    everyone = n if work.slip("one-arm") else 2 * n
    days = work.step("days", "T", ceil(everyone / work.let("r", g.daily_users)))
    work.ask("duration", days, points=2)

    margin = (abs(p_b - p_a) * sqrt(unrounded) - first) / alternative
    work.check("power_reached", r"z_{1-\beta}", margin, equals=z_power)
    work.figure("power_curve", lambda: _power_curve(g, first, alternative, int(n)))


def _power_curve(g: Given, threshold: Num, spread: Num, n: int) -> Plot:
    gap = float(abs(g.target_rate - g.baseline_rate))

    def power(size: float) -> float:
        return NormalDist(float(threshold), float(spread)).cdf(gap * size**0.5)

    return (
        Plot(x_limits=(0, 2 * n), y_limits=(0, 1))
        .level(g.power, legend="wanted")
        .curve(power, 0, 2 * n)
        .points([n], [power(n)], legend="chosen")
    )
