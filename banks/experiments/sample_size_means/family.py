from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    PositiveCount,
    Work,
    ceil,
    floor,
    normal_quantile,
    sqrt,
)

# For each story: the standard deviations, and the differences worth finding.
SETTINGS = {
    "latency": (range(120, 410, 10), ("20", "25", "30", "40", "50")),
    "basket": (range(18, 46), ("2", "2.5", "3", "4", "5")),
    "pressure": (range(10, 21), ("2", "2.5", "3", "4", "5")),
}


class Given(Givens, frozen=True):
    standard_deviation: Fraction
    difference: Fraction
    alpha: Fraction = Fraction("0.05")
    power: Fraction = Fraction("0.8")
    affordable_per_arm: PositiveCount = 1000

    def validate(self) -> None:
        self.need_positive("standard_deviation")
        findable = abs(self.difference) * 10_000 >= self.standard_deviation
        self.need("difference", findable, "be at least 0.0001 times 'standard_deviation' in size")
        self.need_probability("alpha", "power")
        self.need("power", self.power > self.alpha, "be above 'alpha'")


def draw(random: Draw) -> Given:
    spreads, differences = SETTINGS[random.story]
    spread, difference = Fraction(random.choice(spreads)), random.among(*differences)
    rough_size = 18 * (spread / difference) ** 2
    unit = 100 if rough_size > 1000 else 10
    return Given(
        standard_deviation=spread,
        difference=difference,
        alpha=random.among("0.05", "0.05", "0.01", "0.1"),
        power=random.among("0.8", "0.85", "0.9"),
        affordable_per_arm=unit * round(rough_size * random.decimal("0.4", "1.7", "0.1") / unit),
    )


def solve(g: Given, work: Work) -> None:
    sigma, delta = work.let(r"\sigma", g.standard_deviation), work.let(r"\delta", g.difference)
    alpha, power = work.let(r"\alpha", g.alpha), work.let(r"1 - \beta", g.power)
    affordable = work.let("m", g.affordable_per_arm)

    z_alpha = work.step("z_alpha", r"z_{1-\alpha/2}", normal_quantile(1 - alpha / 2))
    z_power = work.step("z_power", r"z_{1-\beta}", normal_quantile(power))
    squared = z_alpha**2 + z_power**2 if work.slip("squared-apart") else (z_alpha + z_power) ** 2
    factor = work.step("z_sum_squared", "K", squared)
    variance = work.step("variance", "V", sigma**2 if work.slip("one-variance") else 2 * sigma**2)
    unrounded = work.step("n_unrounded", "n_0", factor * variance / delta**2)
    whole = floor if work.slip("rounded-down") else ceil
    n = work.step("n_per_arm", "n", whole(unrounded))
    work.ask("size", n, points=3)

    scaled = work.step(
        "halved_unrounded", "n_1", work.unless_slip(4 * unrounded, only_doubled=2 * n)
    )
    work.ask("half", work.step("halved_n_per_arm", "n'", whole(scaled)), points=2)

    square = factor * variance / affordable
    smallest = work.step(
        "detectable", r"\delta_m", square if work.slip("no-root") else sqrt(square)
    )
    work.ask("detectable", smallest, points=2)
    work.check("rescaled", r"\delta_m", abs(delta) * sqrt(unrounded / affordable), equals=smallest)
