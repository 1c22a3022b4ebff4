from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    PositiveCount,
    Work,
    exp,
    ln,
    sqrt,
    total,
)

SAMPLES, MISCLASSIFIED, MOST_SAMPLES = 6, 2, 500


class Given(Givens, frozen=True):
    """Unless they are listed, the weights are equal and the first samples are the wrong ones."""

    samples: PositiveCount
    misclassified: PositiveCount
    weights: list[Fraction] = []
    # Counted from 1.
    wrong_samples: list[PositiveCount] = []

    def validate(self) -> None:
        self.need("samples", self.samples <= MOST_SAMPLES, f"be at most {MOST_SAMPLES}")
        self.need("misclassified", self.misclassified < self.samples, "be under 'samples'")
        if self.weights:
            self.need_length("weights", self.samples, self.samples)
            self.need_positive("weights")
            self.need_sum_of_one("weights")
        if wrong := self.wrong_samples:
            self.need_length("wrong_samples", self.misclassified, self.misclassified)
            is_valid = len(set(wrong)) == len(wrong) and max(wrong) <= self.samples
            self.need("wrong_samples", is_valid, f"be different numbers from 1 to {self.samples}")


def draw(random: Draw) -> Given:
    # In hundredths. An error nearer one half would barely move the weights.
    error = random.integer(12, 42)
    wrong = sorted(random.sample(range(1, SAMPLES + 1), MISCLASSIFIED))
    shares = {
        True: random.split(error, MISCLASSIFIED, least=4),
        False: random.split(100 - error, SAMPLES - MISCLASSIFIED, least=7),
    }
    weights = [Fraction(shares[i in wrong].pop(), 100) for i in range(1, SAMPLES + 1)]
    return Given(SAMPLES, MISCLASSIFIED, weights, wrong)


def solve(g: Given, work: Work) -> None:
    numbers = range(1, g.samples + 1)
    before = work.let_each("w_#", g.weights or [Fraction(1, g.samples)] * g.samples)
    w = dict(zip(numbers, before, strict=True))
    wrong = sorted(g.wrong_samples or numbers[: g.misclassified])
    right = [i for i in numbers if i not in wrong]

    missed = total((w[i] for i in wrong), over=r"i \text{ wrong}")
    if work.slip("unweighted-error"):
        missed = work.let("k", g.misclassified) / g.samples
    error = work.step("error", r"\varepsilon", missed)
    work.ask("error", error, points=1)

    odds = work.step("odds", "o", (1 - error) / error)
    alpha = work.step("alpha", r"\alpha", ln(odds) if work.slip("no-half") else ln(odds) / 2)
    work.ask("alpha", alpha, points=2)

    grows = right if work.slip("signs-swapped") else wrong
    with work.table("update_table"):
        work.steps("sample_numbers", "i", numbers)
        for i in numbers:
            work.decide("is_right", i in right)
        scaled = [each * exp(alpha if i in grows else -alpha) for i, each in w.items()]
        u = dict(zip(numbers, work.steps("unnormalised", "u_#", scaled), strict=True))
    wrong_total = work.step("wrong_total", r"U_{\text{wrong}}", total(u[i] for i in wrong))
    right_total = work.step("right_total", r"U_{\text{right}}", total(u[i] for i in right))
    z = work.step("normaliser", "Z", wrong_total + right_total)
    work.ask("normaliser", z, points=2)

    new = u if work.slip("not-normalised") else {i: each / z for i, each in u.items()}
    raised, lowered = (
        work.step(name, rf"w_{{{i}}}^{{\text{{new}}}}", new[i])
        for name, i in (("wrong_weight", min(wrong)), ("right_weight", min(right)))
    )
    work.ask("weights", raised, lowered, points=2)

    work.check("closed_form", "Z", 2 * sqrt(error * (1 - error)), equals=z)
    work.check(
        "error_after_update", r"\varepsilon^{\text{new}}", wrong_total / z, equals=Fraction(1, 2)
    )
    work.figure("shift", lambda: _before_and_after(before, [*new.values()]))


def _before_and_after(before: list[Num], after: list[Num]) -> Plot:
    samples = range(1, len(before) + 1)
    return (
        Plot(x_ticks=samples if len(samples) <= 12 else ())
        .bars(samples, before, "white", "before")
        .bars(samples, after, "dark", "after")
    )
