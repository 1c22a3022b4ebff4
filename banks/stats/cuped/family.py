from mlgen.author import Draw, Fraction, Givens, PositiveCount, Work, ceil, either, sqrt

# For each story: the standard deviations to draw from, and the unit of the sample size.
SETTINGS = {
    "spend": (range(20, 62, 2), 2000),
    "listening": (range(60, 160, 5), 4000),
    "tutoring": (range(8, 19), 400),
}


class Given(Givens, frozen=True):
    covariance: Fraction
    covariate_variance: Fraction
    outcome_variance: Fraction
    # What the test needs without the adjustment.
    sample_size: PositiveCount = 10_000

    def validate(self) -> None:
        self.need_positive("covariate_variance", "outcome_variance")
        possible = self.covariance**2 <= self.covariate_variance * self.outcome_variance
        self.need(
            "covariance", possible, "be no larger in size than the root of the variances' product"
        )


def draw(random: Draw) -> Given:
    spreads, unit = SETTINGS[random.story]
    before, during = random.sample(spreads, 2)
    random.require(max(before, during) < 2 * min(before, during), "the spreads are far apart")
    return Given(
        covariance=random.decimal("0.25", "0.9", "0.05") * before * during,
        covariate_variance=Fraction(before**2),
        outcome_variance=Fraction(during**2),
        sample_size=unit * random.integer(2, 12),
    )


def solve(g: Given, work: Work) -> None:
    covariance, n = work.let("s_{XY}", g.covariance), work.let("n", g.sample_size)
    before, during = work.let("s_X^2", g.covariate_variance), work.let("s_Y^2", g.outcome_variance)

    slope = covariance / (during if work.slip("wrong-variance") else before)
    theta = work.step("theta", r"\theta", slope)
    work.ask("theta", theta, points=2)

    scale = before * during if work.slip("no-root") else sqrt(before * during)
    rho = work.step("correlation", r"\rho", covariance / scale)
    work.ask("correlation", rho, points=1)

    # Squaring an irrational root again could push a whole sample size up by one.
    square = covariance**2 / (before * during) if isinstance(scale.value, float) else rho**2
    explained = work.step("correlation_squared", r"\rho^2", square)
    left = 1 - (rho if work.slip("not-squared") else explained)
    ratio = work.step("variance_ratio", "f", left)
    variance = work.step("adjusted_variance", "s_Z^2", ratio * during)
    work.ask("variance", ratio, variance, points=3)

    if g.covariance**2 == g.covariate_variance * g.outcome_variance:
        work.leave_out("saved", "no-noise")
    else:
        factor = sqrt(ratio) if work.slip("scaled-by-spread") else ratio
        scaled = either(factor * n, n * variance / during)
        needed = work.step("adjusted_sample_size", "n'", ceil(scaled))
        work.ask("saved", work.step("saved", "n - n'", n - needed), points=2)
        work.step("effective_sample_multiplier", "m", 1 / ratio)

    expanded = during - 2 * theta * covariance + theta**2 * before
    work.check("expanded_variance", "s_Z^2", expanded, equals=variance)
