from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, total

# For each story: the size of one tick of the residuals, and the quantiles that suit it.
SCALES = {
    "delivery": (Fraction(1), ("0.75", "0.8", "0.9")),
    "wind": (Fraction("0.5"), ("0.1", "0.2", "0.25")),
    "bread": (Fraction(2), ("0.3", "0.4", "0.6", "0.7")),
}


class Given(Givens, frozen=True):
    """A residual is actual minus predicted."""

    residuals: list[Fraction]
    huber_delta: Fraction
    quantile: Fraction

    def validate(self) -> None:
        self.need_length("residuals", 2, 100)
        self.need("residuals", any(self.residuals), "not all be 0")
        self.need_positive("huber_delta")
        self.need_probability("quantile")


def draw(random: Draw) -> Given:
    (tick, quantiles), delta = SCALES[random.story], random.integer(2, 4)
    inside = [random.integer(1, delta - 1), random.integer(1, delta)]
    outside = [random.integer(delta + 1, delta + 2), random.integer(delta + 1, delta + 3)]
    sizes = [*inside, *outside, random.integer(delta + 5, 18)]
    residuals = random.shuffled(random.sign() * size * tick for size in sizes)
    random.require(min(residuals) < 0 < max(residuals), "the signs are all alike")
    return Given(residuals, delta * tick, random.among(*quantiles))


def solve(g: Given, work: Work) -> None:
    r, n = work.let_each("r_#", g.residuals), work.let("n", len(g.residuals))
    delta, tau = work.let(r"\delta", g.huber_delta), work.let(r"\tau", g.quantile)
    worst = g.residuals.index(max(g.residuals, key=abs))

    squares = work.steps("squared_losses", "s_#", [each**2 for each in r])
    squared = work.step("squared_total", "S", total(squares, over="i"))
    divisor = n - 1 if work.slip("n-minus-one") else n
    work.ask("mse", work.step("mse", r"\text{MSE}", squared / divisor), points=1)

    share = squares[worst] / squared
    if work.slip("share-of-sizes"):
        share = abs(r[worst]) / total(map(abs, r))
    work.ask("share", work.step("largest_squared_share", "w", share), points=1)

    with work.table("huber_table"):
        work.steps("huber_residuals", "r_#", r)
        small = [work.compare("within", abs(each), "<=", delta) for each in r]
        pieces = [_huber(work, each, delta, bool(ok)) for each, ok in zip(r, small, strict=True)]
        huber = work.steps("huber_losses", "h_#", pieces)
    huber_mean = work.step("huber_mean", r"\bar h", total(huber, over="i") / n)
    work.ask("huber", huber_mean, points=3)

    under, over = (1 - tau, tau) if work.slip("sides-swapped") else (tau, 1 - tau)
    with work.table("pinball_table"):
        work.steps("pinball_residuals", "r_#", r)
        costs = [under * each if each.value >= 0 else over * abs(each) for each in r]
        pinball = work.steps("pinball_losses", "p_#", costs)
    pinball_mean = work.step("pinball_mean", r"\bar p", total(pinball, over="i") / n)
    work.ask("pinball", pinball_mean, points=3)

    sizes = work.step("absolute_total", "A", total(map(abs, r), over="i"))
    signed = work.step("signed_total", "B", total(r, over="i"))
    work.check("tilt", r"\bar p", (sizes + (2 * tau - 1) * signed) / (2 * n), equals=pinball_mean)
    work.step("largest_huber_share", "w_h", huber[worst] / (n * huber_mean))
    work.figure("losses", lambda: _losses(g, huber, pinball))


def _huber(work: Work, r: Num, delta: Num, is_small: bool) -> Num:
    if is_small:
        return r**2 / 2
    return delta * abs(r) if work.slip("no-offset") else delta * (abs(r) - delta / 2)


def _losses(g: Given, huber: list[Num], pinball: list[Num]) -> Plot:
    delta, tau = float(g.huber_delta), float(g.quantile)
    edge = float(max(map(abs, g.residuals)))

    def huber_loss(r: float) -> float:
        inner = min(abs(r), delta)
        return inner * (abs(r) - inner / 2)

    # The square is drawn only as high as the other two reach.
    reach = min(edge, max(huber_loss(edge), edge) ** 0.5)
    return (
        Plot()
        .curve(lambda r: r * r, -reach, reach, "dotted", legend="squared")
        .curve(huber_loss, -edge, edge, legend="huber")
        .line([-edge, 0, edge], [(1 - tau) * edge, 0, tau * edge], "dashed", legend="pinball")
        .points(g.residuals, huber)
        .points(g.residuals, pinball, "circle")
    )
