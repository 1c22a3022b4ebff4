import numpy as np

from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, sum_of_squares, total

OBSERVATIONS = 3


class Given(Givens, frozen=True):
    """The model is y = w x + noise, with no intercept."""

    inputs: list[Fraction]
    targets: list[Fraction]
    prior_precision: Fraction
    noise_precision: Fraction
    query: Fraction

    def validate(self) -> None:
        self.need_length("inputs", 1)
        self.need_same_length("inputs", "targets")
        self.need("inputs", any(self.inputs), "hold a value other than 0, or no slope fits best")
        self.need_positive("prior_precision", "noise_precision")


def draw(random: Draw) -> Given:
    low, high, choices = {
        "spring": ("0.8", "2.2", range(1, 6)),
        "prices": ("-2.2", "-0.8", (-3, -2, -1, 1, 2, 3)),
        "fertiliser": ("0.6", "1.8", range(1, 6)),
    }[random.story]
    slope = random.decimal(low, high, "0.1")
    # Never 1, where a precision and a variance look alike.
    noise_precision, spread = random.choice([("0.5", "1.2"), ("2", "0.7"), ("4", "0.5")])
    inputs = sorted(map(Fraction, random.sample(choices, OBSERVATIONS)))
    targets = [random.normal(slope * x, spread, "0.5") for x in inputs]
    random.require(
        all(slope * x * y > 0 for x, y in zip(inputs, targets, strict=True)),
        "a response has an implausible sign",
    )
    # A weaker prior would let the least-squares slope be marked right as the posterior mean.
    weakest = Fraction(noise_precision) * sum(x**2 for x in inputs) / 50
    priors = [each for each in map(Fraction, ("0.5", "1", "1.5", "2", "3")) if each >= weakest]
    prior_precision = random.choice([each for each in priors if each != Fraction(noise_precision)])
    query = Fraction(random.choice([x for x in range(2, max(choices) + 4) if x not in inputs]))
    return Given(inputs, targets, prior_precision, Fraction(noise_precision), query)


def solve(g: Given, work: Work) -> None:
    inputs, targets = work.let_each("x_#", g.inputs), work.let_each("y_#", g.targets)
    alpha, beta = work.let(r"\alpha", g.prior_precision), work.let(r"\beta", g.noise_precision)
    query = work.let("x_*", g.query)

    products = [x * y for x, y in zip(inputs, targets, strict=True)]
    sxx = work.step("input_squares", "S_{xx}", sum_of_squares(inputs, over="i"))
    sxy = work.step("cross_products", "S_{xy}", total(products, over="i"))
    work.ask("least_squares", work.step("ols_slope", r"\hat w", sxy / sxx), points=1)

    scale = 1 / beta if work.slip("precision-as-variance") else beta
    information = scale * sxx if work.slip("prior-dropped") else alpha + scale * sxx
    precision = work.step("posterior_precision", "A", information)
    mean = work.step("posterior_mean", "m", scale * sxy / precision)
    variance = work.step("posterior_variance", "v", 1 / precision)
    work.ask("posterior", mean, variance, points=3)

    prediction = work.step("predictive_mean", "m_*", mean * query)
    from_weight = work.step("weight_variance_part", "u", query**2 * variance)
    noise = beta if work.slip("precision-as-variance") else 1 / beta
    spread = from_weight if work.slip("noise-dropped") else from_weight + noise
    work.ask("predictive", prediction, work.step("predictive_variance", "v_*", spread), points=3)
    work.fact("slope_dominates", from_weight.value > noise.value)

    ratio = work.unless_slip(alpha / scale, ratio_inverted=beta / alpha)
    penalty = work.step("ridge_penalty", r"\lambda", ratio)
    work.ask("ridge", penalty, points=2)

    work.check("ridge_slope", r"w_{\text{ridge}}", sxy / (sxx + penalty), equals=mean)
    work.figure("fit", lambda: _fit(g, mean, variance))


def _fit(g: Given, mean: Num, variance: Num) -> Plot:
    span = [0.0, *map(float, [*g.inputs, g.query])]
    x = np.linspace(1.1 * min(span), 1.1 * max(span), 41)
    line = float(mean) * x
    reach = 2 * np.sqrt(float(variance) * x**2 + 1 / float(g.noise_precision))
    return (
        Plot()
        .band(x, line - reach, line + reach, "band")
        .line(x, line, legend="mean")
        .points(g.inputs, g.targets, legend="data")
        .upright(g.query, "dotted", "query")
    )
