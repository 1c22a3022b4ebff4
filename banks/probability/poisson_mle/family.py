import math

from mlgen.author import (
    Count,
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    exp,
    ln,
    log10,
    num,
    total,
    written,
)

PERIODS = 5
# Past this, a factorial has more digits than a calculator shows.
_LARGEST_WRITTEN_OUT = 13


class Given(Givens, frozen=True):
    counts: list[Count]
    assumed_rate: Fraction = Fraction(1)

    def validate(self) -> None:
        self.need_length("counts", 1)
        self.need_positive("assumed_rate")


def draw(random: Draw) -> Given:
    low, high = {"tickets": (3, 6), "flaws": (1, 3), "cyclists": (2, 5)}[random.story]
    # A binomial with many trials is all but Poisson.
    chance = random.decimal(low, high, "0.5") / 100
    counts = [random.binomial(100, chance) for _ in range(PERIODS)]
    random.require(len(set(counts)) > 2 and max(counts) < 10, "the counts are alike or too large")
    rates = [Fraction(tenths, 10) for tenths in range(10 * low - 5, 10 * high + 11)]
    far = [rate for rate in rates if (rate * PERIODS - sum(counts)) ** 2 > 0.6 * sum(counts)]
    return Given(counts, random.choice(far))


def solve(g: Given, work: Work) -> None:
    n, assumed = work.let("n", len(g.counts)), work.let(r"\lambda_0", g.assumed_rate)
    log = log10 if work.slip("base-ten") else ln

    def log_factorial(count: int) -> Num:
        if count <= _LARGEST_WRITTEN_OUT:
            return written(r"\ln(x_i!)", log(math.factorial(count)))
        return written(r"\ln(x_i!)", math.lgamma(count + 1) * float(log(math.e)))

    with work.table("count_table"):
        counts = work.steps("counts", "x_#", g.counts)
        logs = work.steps("log_factorials", "c_#", map(log_factorial, g.counts))
    events = work.step("total", "S", total(counts, over="i"))
    constant = work.step("constant", "C", total(logs, over="i"))
    work.derive("form", r"\ell(\lambda) = S \ln\lambda - n \lambda - C")

    def log_likelihood(rate: Num) -> Num:
        expected = work.unless_slip(n * rate, rate_once=rate)
        kernel = events * log(rate) - expected if any(g.counts) else -expected
        return kernel if work.slip("factorials-dropped") else kernel - constant

    at_assumed = work.step("assumed_log_likelihood", r"\ell(\lambda_0)", log_likelihood(assumed))
    work.ask("assumed", at_assumed, points=3)

    if any(g.counts):
        work.derive("stationary", r"\ell'(\lambda) = \frac{S}{\lambda} - n = 0")
    else:
        work.derive("falling", r"\ell'(\lambda) = -n")
    mean = events / (num(1) if work.slip("total-for-mean") else n)
    rate = work.step("rate", r"\hat\lambda", mean)
    work.ask("rate", rate, points=2)

    best = work.step("best_log_likelihood", r"\ell(\hat\lambda)", log_likelihood(rate))
    work.ask("best", best, points=2)
    work.ask("none", work.step("chance_of_none", r"\hat p_0", exp(-rate)), points=1)

    gain = work.step("gain", r"\Delta", best - at_assumed)
    work.require(gain.value > 0.3, "one number would be marked right for both log-likelihoods")
    # With huge counts, C swamps the gain in floating point.
    if any(g.counts) and max(g.counts) <= _LARGEST_WRITTEN_OUT:
        direct = events * ln(rate / assumed) - n * (rate - assumed)
        work.check("gain_directly", r"\Delta", direct, equals=gain)

    def curve() -> Plot:
        ends = float(assumed), float(rate)
        return (
            Plot()
            .curve(lambda at: log_likelihood(num(at)), 0.6 * min(ends), 1.5 * max(ends))
            .points([assumed], [at_assumed], "square", "assumed")
            .points([rate], [best], "dot", "best")
        )

    work.figure("curve", curve)
