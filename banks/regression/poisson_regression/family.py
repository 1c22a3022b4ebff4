from mlgen.author import Draw, Fraction, Givens, Work, exp, ln, total

# For each story: the two features' ranges, their coefficients' signs, and the exposure's range.
SCALES = {
    "tickets": (((1, 3), (1, 3)), None, (4, 13)),
    "crashes": (((1, 4), (1, 3)), (1, -1), (3, 10)),
    "birds": (((1, 4), (1, 4)), (-1, 1), (3, 12)),
}


class Given(Givens, frozen=True):
    """`increase` is a rise in the first feature, or if negative a fall, whose effect is asked."""

    intercept: Fraction
    coefficients: list[Fraction]
    features: list[Fraction]
    exposure: Fraction
    increase: Fraction = Fraction(2)

    def validate(self) -> None:
        self.need_length("coefficients", 1, 8)
        self.need_same_length("coefficients", "features")
        self.need_positive("exposure")


def draw(random: Draw) -> Given:
    ranges, signs, exposures = SCALES[random.story]
    sizes = random.sample(range(3, 11), 2)
    signed = zip(signs or random.shuffled((1, -1)), sizes, strict=True)
    return Given(
        intercept=random.choice((-1, 1, 1)) * random.decimal("0.1", "0.9", "0.1"),
        coefficients=[Fraction(sign * size, 20) for sign, size in signed],
        features=[random.decimal(*each) for each in ranges],
        exposure=random.decimal(*exposures),
        increase=random.decimal(2, 3),
    )


def solve(g: Given, work: Work) -> None:
    slopes, x = work.let_each(r"\beta_#", g.coefficients), work.let_each("x_#", g.features)
    terms = [slope * value for slope, value in zip(slopes, x, strict=True)]
    eta = work.step("linear_predictor", r"\eta", total([work.let(r"\beta_0", g.intercept), *terms]))
    work.require(-1 < eta.value < 1.6 and eta.value != 0, "the rate is extreme, or exactly 1")
    mean = work.step("mean", r"\mu", 10**eta if work.slip("base-ten") else exp(eta))
    work.ask("mean", mean, points=2)

    additive = work.slip("additive")
    powers = [10**b if work.slip("base-ten") else exp(b) for b in slopes]
    ratios = work.steps("rate_ratios", "R_#", [1 + b for b in slopes] if additive else powers)
    work.steps("change_percent", r"\Delta_#", [100 * (ratio - 1) for ratio in ratios])
    work.ask("ratios", ratios, points=2)

    rise = work.let("k", g.increase)
    growth = rise * (ratios[0] - 1) if work.slip("not-compounded") else ratios[0] ** rise - 1
    work.ask("increase", work.step("increase_percent", r"\Delta", 100 * growth), points=2)

    t = work.let("t", g.exposure)
    scaled = exp(t * eta) if work.slip("exposure-in-exponent") else t * mean
    expected = work.step("mean_with_exposure", r"\mu_t", scaled)
    work.ask("exposure", expected, points=1)

    chance = exp(-mean) if work.slip("chance-of-none") else 1 - exp(-mean)
    work.ask("any", work.step("chance_of_any", "p", chance), points=2)
    work.check("offset", r"\mu_t", exp(eta + ln(t)), equals=expected)
