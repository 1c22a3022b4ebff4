"""A one-sample z-test. Change it into your own exercise, and en.md and oracle.py with it."""

from mlgen.author import Draw, Fraction, Givens, PositiveCount, Work, sqrt


class Given(Givens, frozen=True):
    """The numbers that the paper prints."""

    claimed_mean: Fraction
    sample_mean: Fraction
    deviation: Fraction
    size: PositiveCount
    critical: Fraction = Fraction("1.96")

    def validate(self) -> None:
        self.need_positive("deviation", "critical")


def draw(random: Draw) -> Given:
    claimed = random.decimal(30, 90, step=5)
    gap = random.sign() * random.decimal("0.3", "3.5", step="0.1")
    return Given(claimed, claimed + gap, random.decimal(4, 9), random.integer(20, 80, step=5))


def solve(g: Given, work: Work) -> None:
    claimed, mean = work.let(r"\mu_0", g.claimed_mean), work.let(r"\bar{x}", g.sample_mean)
    deviation, size = work.let(r"\sigma", g.deviation), work.let("n", g.size)

    # A slip is a common mistake. It is true only while mlgen works out that wrong answer.
    divisor = size if work.slip("no-square-root") else sqrt(size)
    error = work.step("standard_error", r"\mathrm{SE}", deviation / divisor)
    work.ask("error", error, points=2)

    z = work.step("z", "z", (mean - claimed) / error)
    work.ask("z", z, points=2)

    rejected = work.compare("rejected", abs(z), ">", work.let("z^*", g.critical))
    work.ask("decision", rejected, points=1)
