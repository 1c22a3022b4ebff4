from scipy.special import expit

from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, dot, exp, ln, log10, sigmoid

_LARGEST_SCORE = 12


class Given(Givens, frozen=True):
    """One training case, whose label is 1 or 0."""

    weights: list[Fraction]
    bias: Fraction
    features: list[Fraction]
    label: int
    learning_rate: Fraction
    threshold: Fraction = Fraction("0.5")

    def validate(self) -> None:
        self.need_length("weights", 1, 12)
        self.need("weights", abs(self.weights[0]) <= 20, "begin with a number from -20 to 20")
        self.need_same_length("weights", "features")
        self.need("label", self.label in (0, 1), "be 1 or 0")
        self.need_positive("learning_rate")
        self.need_probability("threshold")
        score = self.bias + sum(w * x for w, x in zip(self.weights, self.features, strict=True))
        self.need(
            "features",
            abs(score) <= _LARGEST_SCORE,
            f"give, with the weights and bias, a score from -{_LARGEST_SCORE} to {_LARGEST_SCORE}",
        )


def draw(random: Draw) -> Given:
    signs = {"loans": (1, -1), "churn": (-1, 1), "readmission": (1, 1)}[random.story]
    weights = [sign * random.decimal("0.4", "1.5", "0.1") for sign in signs]
    features = [random.sign() * random.decimal("0.5", 2, "0.5") for _ in signs]
    bias, rate = -random.decimal("0.1", "1.2", "0.1"), random.among("0.2", "0.4", "0.5")
    threshold = random.among("0.2", "0.25", "0.3", "0.4", "0.6", "0.7")
    return Given(weights, bias, features, random.integer(0, 1), rate, threshold)


def solve(g: Given, work: Work) -> None:
    w, x = work.let_vector("w", g.weights), work.let_vector("x", g.features)
    b, y, t = work.let("b", g.bias), work.let("y", g.label), work.let("t", g.threshold)
    z = work.step("score", "z", dot(w, x) if work.slip("bias-dropped") else dot(w, x) + b)
    work.require(0 < abs(float(z)) <= 3, "the probability is nearly 0, a half or 1")
    p = work.step("probability", "p", 1 / (1 + exp(-z)))
    work.ask("probability", p, work.compare("flagged", p, ">=", t), points=2)

    log = log10 if work.slip("base-ten") else ln
    likelihood = p if g.label or work.slip("label-ignored") else 1 - p
    work.ask("loss", work.step("loss", "L", -log(likelihood)), points=1)

    work.require(z.value != w[0].value, "the odds equal the odds ratio")
    work.ask("odds", work.step("odds_ratio", "r", exp(w[0])), points=1)

    if g.weights[0]:
        needed = work.step("threshold_score", "z_t", ln(t / (1 - t)))
        gap = -z if work.slip("boundary-at-half") else needed - z
        crossing = work.step("crossing", "x_1^*", x[0] + gap / w[0])
        work.require(abs(float(crossing)) <= 3.5, "the crossing is at an implausible value")
        work.figure("curve", lambda: _plot(g, z, crossing))
        work.ask("crossing", crossing, points=2)
    else:
        work.leave_out("crossing", "no_effect")

    rate, slope = work.let(r"\eta", g.learning_rate), y - p if work.slip("ascent") else p - y
    error = work.step(
        "error", r"\delta", slope * p * (1 - p) if work.slip("extra-slope") else slope
    )
    new_w = work.step("new_weights", "w'", w - rate * error * x)
    new_b = work.step("new_bias", "b'", b - rate * error)
    work.ask("update", new_w, new_b, points=3)
    work.step("new_probability", "p'", sigmoid(dot(new_w, x) + new_b))


def _plot(g: Given, score: Num, crossing: Num) -> Plot:
    own, weight = float(g.features[0]), float(g.weights[0])

    def probability(x: float) -> float:
        return float(expit(float(score) + weight * (x - own)))

    low, high = sorted([own, float(crossing)])
    plot = Plot(y_limits=(0, 1)).level(g.threshold, legend="threshold")
    plot.curve(probability, low - 2 / abs(weight), high + 2 / abs(weight))
    plot.points([own], [probability(own)], legend="case")
    return plot.points([crossing], [g.threshold], "circle", "crossing")
