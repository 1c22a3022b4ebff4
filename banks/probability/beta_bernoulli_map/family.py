import math

from mlgen.author import Count, Draw, Fraction, Givens, Num, Plot, PositiveCount, Work

_CURVE_POINTS = 120


class Given(Givens, frozen=True):
    successes: Count
    trials: PositiveCount
    prior_alpha: Fraction
    prior_beta: Fraction

    def validate(self) -> None:
        self.need("successes", self.successes <= self.trials, "be at most 'trials'")
        self.need_positive("prior_alpha", "prior_beta")


def draw(random: Draw) -> Given:
    trials = random.integer(8, 30)
    low, high = {"emails": (10, 45), "seeds": (55, 90), "robot": (25, 85)}[random.story]
    successes = round(Fraction(random.integer(low, high) * trials, 100))
    pseudo_trials = random.integer(4, 28)
    pseudo_successes = round(Fraction(random.integer(low, high) * pseudo_trials, 100))
    random.require(0 < pseudo_successes < pseudo_trials, "the prior peaks at 0 or 1")
    alpha, beta = pseudo_successes + 1, pseudo_trials - pseudo_successes + 1
    return Given(successes, trials, Fraction(alpha), Fraction(beta))


def solve(g: Given, work: Work) -> None:
    k, n = work.let("k", g.successes), work.let("n", g.trials)
    alpha, beta = work.let(r"\alpha", g.prior_alpha), work.let(r"\beta", g.prior_beta)

    mle = work.step("mle", r"\hat\theta_{\text{ML}}", k / n)
    work.ask("mle", mle, points=1)

    failures = n if work.slip("trials-as-failures") else n - k
    a = work.step("posterior_alpha", "a", alpha + k)
    b = work.step("posterior_beta", "b", beta + failures)
    work.ask("posterior", a, b, points=2)

    mean = a / (a + b)
    if min(g.prior_alpha + g.successes, g.prior_beta + g.trials - g.successes) < 1:
        work.leave_out("map", "no_peak")
    else:
        mode = (a - 1) / (a + b - 2)
        work.require(abs(float(mode - mean)) > 0.003, "the mode is too close to the mean")
        work.require(abs(float(mode - mle)) > 0.01, "the prior hardly moves the estimate")
        peak = work.unless_slip(mode, mean_as_map=mean, one_off_the_total=(a - 1) / (a + b - 1))
        estimate = work.step("map", r"\hat\theta_{\text{MAP}}", peak)
        work.ask("map", estimate, points=2)
        mean = work.unless_slip(mean, map_as_prediction=estimate)
    work.ask("mean", work.step("posterior_mean", "m", mean), points=2)

    if min(g.prior_alpha, g.prior_beta) >= 1 and g.prior_alpha + g.prior_beta > 2:
        prior_mode = work.step("prior_mode", r"\theta_0", (alpha - 1) / (alpha + beta - 2))
        weight = work.step("data_weight", "w", n / (n + alpha + beta - 2))
        blend = weight * mle + (1 - weight) * prior_mode
        work.check("blend", r"\hat\theta_{\text{MAP}}", blend, equals=estimate)
    work.figure("densities", lambda: _densities(alpha, beta, a, b, mle))


def _densities(alpha: Num, beta: Num, a: Num, b: Num, mle: Num) -> Plot:
    return (
        Plot(x_limits=(0, 1))
        .line(*_beta_curve(float(alpha), float(beta)), "dashed", "prior")
        .line(*_beta_curve(float(a), float(b)), "solid", "posterior")
        .upright(mle, "dotted", "mle")
    )


def _beta_curve(a: float, b: float) -> tuple[list[float], list[float]]:
    """Sampled where the mass is, and short of the ends, where the density may be infinite."""
    mean = a / (a + b)
    reach = 7 * math.sqrt(a * b / (a + b + 1)) / (a + b)
    low, high = max(mean - reach, 0), min(mean + reach, 1)
    spaced = (low + (high - low) * (i + 0.5) / _CURVE_POINTS for i in range(_CURVE_POINTS))
    rates = [rate for rate in spaced if 0 < rate < 1]
    scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return rates, [
        math.exp(scale + (a - 1) * math.log(rate) + (b - 1) * math.log1p(-rate)) for rate in rates
    ]
