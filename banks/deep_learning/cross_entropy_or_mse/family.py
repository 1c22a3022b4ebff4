import math

from mlgen.author import Count, Draw, Fraction, Givens, Plot, Work, ln, log10, sigmoid

# Past this, p is too near 1 to print.
LARGEST_LOGIT = 15


class Given(Givens, frozen=True):
    weight: Fraction
    bias: Fraction
    feature: Fraction
    label: Count
    learning_rate: Fraction

    def validate(self) -> None:
        self.need("label", self.label <= 1, "be 0 or 1")
        self.need_positive("learning_rate")
        self.need(
            "weight",
            abs(self.weight * self.feature + self.bias) <= LARGEST_LOGIT,
            f"give, with 'feature' and 'bias', a logit from -{LARGEST_LOGIT} to {LARGEST_LOGIT}",
        )


def draw(random: Draw) -> Given:
    label = random.integer(0, 1)
    # Always confidently wrong, which is where the two losses part ways.
    side = -1 if label else 1
    feature = random.sign() * random.among("1.5", 2, "2.5", 3)
    weight = side * (1 if feature > 0 else -1) * random.decimal("0.6", "1.6", "0.2")
    bias = side * random.decimal("2.2", "3.8", "0.1") - weight * feature
    random.require(0 < abs(bias) <= 2, "the bias is 0 or large")
    return Given(weight, bias, feature, label, random.among("0.2", "0.4", "0.5", "0.8"))


def solve(g: Given, work: Work) -> None:
    w, b, x = work.let("w", g.weight), work.let("b", g.bias), work.let("x", g.feature)
    y, rate = work.let("y", g.label), work.let(r"\eta", g.learning_rate)

    z = work.step("logit", "z", w * x + b)
    p = work.step("probability", "p", sigmoid(z))
    work.ask("probability", p, points=1)

    log = log10 if work.slip("base-ten") else ln
    entropy = work.step("cross_entropy", "L_C", -log(p if g.label else 1 - p))
    miss = (p - y) ** 2
    squared = work.step("squared_error", "L_S", miss if work.slip("no-half") else miss / 2)
    work.ask("losses", entropy, squared, points=2)

    error = y - p if work.slip("sign-reversed") else p - y
    at_logit = error if work.slip("feature-left-out") else error * x
    steep = work.step("entropy_gradient", "g_C", at_logit)
    work.ask("entropy_gradient", steep, points=2)

    slope = work.step("slope", "s", p * (1 - p))
    chained = at_logit if work.slip("slope-left-out") else at_logit * slope
    flat = work.step("squared_gradient", "g_S", 2 * chained if work.slip("no-half") else chained)
    work.figure("losses", lambda: _losses(g))
    work.ask("squared_gradient", flat, points=2)

    moves = work.steps("weight_changes", r"\Delta w_#", [-rate * steep, -rate * flat], at="CS")
    changes = work.steps("logit_changes", r"\Delta z_#", [x * move for move in moves], at="CS")
    work.ask("update", changes, points=2)

    work.step("new_logit", "z'", z + changes[0])
    outer = -1 / p if g.label else 1 / (1 - p)
    work.check("long_way", "g_C", outer * slope * x, equals=steep)


def _losses(g: Given) -> Plot:
    def true_class(z: float) -> float:
        return 1 / (1 + math.exp(-z if g.label else z))

    logit = g.weight * g.feature + g.bias
    reach = max(5.0, abs(float(logit)) + 1)
    return (
        Plot()
        .curve(lambda z: -math.log(true_class(z)), -reach, reach, legend="entropy")
        .curve(lambda z: (1 - true_class(z)) ** 2 / 2, -reach, reach, "dashed", "squared")
        .upright(logit, "dotted", "example")
    )
