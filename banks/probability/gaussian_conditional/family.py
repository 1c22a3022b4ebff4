from statistics import NormalDist

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    dot,
    either,
    normal_cdf,
    row_reduce,
    sqrt,
    vector,
)

# The ranges of each variable's mean and standard deviation, then the correlation's sign.
_SCALES = {
    "marks": ((52, 64), (7, 12), (52, 64), (6, 12), 1),
    "weather": ((15, 19), (3, 6), (15, 19), (3, 6), 1),
    "heating": ((45, 70), (5, 12), (4, 10), (2, 5), -1),
}


class Given(Givens, frozen=True):
    """Without a threshold, the last part asks about exceeding the first variable's mean.

    With more than two variables, `observed_others` holds the values of the third and later ones.
    """

    mean: list[Fraction]
    covariance: list[list[Fraction]]
    observed_second: Fraction
    threshold: Fraction | None = None
    observed_others: list[Fraction] | None = None

    def validate(self) -> None:
        self.need_length("mean", 2, 5)
        size = len(self.mean)
        self.need_shape("covariance", size, size)
        self.need_positive_definite("covariance")
        is_complete = len(self.observed_others or []) == size - 2
        self.need("observed_others", is_complete, "have a value for each variable after the second")


def draw(random: Draw) -> Given:
    first_means, first_spreads, second_means, second_spreads, sign = _SCALES[random.story]
    mean = [random.decimal(*first_means), random.decimal(*second_means)]
    first, second = random.decimal(*first_spreads), random.decimal(*second_spreads)
    random.require(first != second, "equal variances hide which one divides")
    correlation = sign * random.decimal("0.4", "0.9", "0.1")
    shared = correlation * first * second
    offset = random.sign() * random.decimal(second // 2, 2 * second)
    expected = mean[0] + round(shared * offset / second**2)
    threshold = expected + random.sign() * random.decimal(1, first)
    return Given(mean, [[first**2, shared], [shared, second**2]], mean[1] + offset, threshold)


def solve(g: Given, work: Work) -> None:
    first_mean, second_mean, *_ = work.let_each(r"\mu_#", g.mean)
    covariance = work.let_matrix(r"\Sigma", g.covariance)
    first, shared, second = covariance[0, 0], covariance[0, 1], covariance[1, 1]
    observed = work.let("x_2", g.observed_second)

    correlation = work.step("correlation", r"\rho", shared / sqrt(first * second))
    work.ask("correlation", correlation, points=1)

    if g.observed_others:
        shift, explained = _regression(g, work)
        left = first - explained
    else:
        slope = work.step("slope", "b", shared / (first if work.slip("wrong-divisor") else second))
        shift = slope * work.unless_slip(observed - second_mean, not_centred=observed)
        left = either(first - slope * shared, first - shared**2 / second)
    mean = work.step("conditional_mean", "m", first_mean + shift)
    work.ask("mean", mean, points=3)

    left = work.unless_slip(left, variance_unchanged=first)
    variance = work.step("conditional_variance", "v", left)
    work.ask("variance", variance, points=2)

    threshold = work.let("t", g.mean[0] if g.threshold is None else g.threshold)
    spread = variance if work.slip("no-root") else sqrt(variance)
    z = work.step("z_score", "z", (threshold - mean) / spread)
    work.require(0.15 < abs(float(z)) < 2.2, "the threshold is at the centre or far in a tail")
    work.ask("chance", work.step("chance_above", "p", 1 - normal_cdf(z)), points=2)

    if not g.observed_others:
        work.check("from_correlation", "v", first * (1 - correlation**2), equals=variance)
    work.figure("densities", lambda: _densities(first_mean, first, mean, variance, threshold))


def _regression(g: Given, work: Work) -> tuple[Num, Num]:
    """On several observed variables: how far they move the mean, and the variance they explain."""
    (_, *shared), *others = g.covariance
    solved = row_reduce(work, [row[1:] for row in others], shared).rhs
    slopes = work.step("slopes", "b", vector(solved), fraction=True)
    observed = work.let_vector("x_o", [g.observed_second, *(g.observed_others or [])])
    centred = observed - work.let_vector(r"\mu_o", g.mean[1:])
    offsets = work.step("offsets", r"\delta", work.unless_slip(centred, not_centred=observed))
    return dot(slopes, offsets), dot(slopes, work.let_vector(r"\Sigma_{o1}", shared))


def _densities(mean: Num, variance: Num, new_mean: Num, new_variance: Num, threshold: Num) -> Plot:
    before = NormalDist(float(mean), float(sqrt(variance)))
    after = NormalDist(float(new_mean), float(sqrt(new_variance)))
    return (
        Plot()
        .curve(before.pdf, before.inv_cdf(0.0005), before.inv_cdf(0.9995), "dashed", "before")
        .curve(after.pdf, after.inv_cdf(0.0005), after.inv_cdf(0.9995), "solid", "after")
        .upright(threshold, "dotted", "threshold")
    )
