from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    sqrt,
    squared_norm,
    vector,
    written,
)


class Given(Givens, frozen=True):
    """The loss is squares[0] * w1^2 + cross * w1 * w2 + squares[1] * w2^2 + constant."""

    squares: list[Fraction]
    cross: Fraction
    constant: Fraction
    start: list[Fraction]
    learning_rate: Fraction

    def validate(self) -> None:
        self.need_length("squares", 2, 2)
        self.need_length("start", 2, 2)
        self.need_positive("squares", "learning_rate")
        is_bowl = self.cross**2 < 4 * self.squares[0] * self.squares[1]
        self.need("cross", is_bowl, "have a square under 4 times the product of 'squares'")
        self.need("start", any(self.start), "not be the origin, where the gradient is 0")


def draw(random: Draw) -> Given:
    squares = [Fraction(each) for each in random.sample(range(1, 5), 2)]
    cross = Fraction(random.sign() * random.integer(1, 2))
    start = [Fraction(random.sign() * random.integer(1, 3)) for _ in squares]
    # A rate just over 1 / max(squares) overshoots from most starts.
    bold = Fraction(10 // max(squares) + random.integer(1, 2), 10)
    rate = bold if random.chance(0.5) else random.among("0.05", "0.1", "0.2")
    return Given(squares, cross, Fraction(random.integer(1, 9)), start, rate)


def solve(g: Given, work: Work) -> None:
    a, b = work.let("a", g.squares[0]), work.let("b", g.squares[1])
    c, k = work.let("c", g.cross), work.let("k", g.constant)
    w, rate = work.let_vector("w", g.start), work.let(r"\eta", g.learning_rate)

    def bowl(u: Num, v: Num) -> Num:
        return a * u**2 + c * u * v + b * v**2

    loss = work.step("loss", "L(w)", bowl(*w) + k)
    slopes = [2 * a * w[0] + c * w[1], c * w[0] + 2 * b * w[1]]
    if work.slip("cross-term-dropped"):
        slopes = [2 * a * w[0], 2 * b * w[1]]
    gradient = work.step("gradient", "g", vector(slopes))
    work.require(all(gradient.value), "one weight does not move")
    work.ask("start", loss, gradient, points=2)

    steepness = work.step("steepness", "S", squared_norm(gradient))
    drop = rate * (sqrt(steepness) if work.slip("norm-not-squared") else steepness)
    predicted = work.step(
        "predicted", r"\hat L", loss + drop if work.slip("uphill") else loss - drop
    )
    work.ask("prediction", predicted, points=2)

    move = rate * gradient
    moved = work.step("moved", "u", w + move if work.slip("uphill") else w - move)
    actual = work.step("actual", "L(u)", bowl(*moved) + k)
    work.require(actual.value != loss.value, "the step leaves the loss as it was")
    work.ask("truth", actual, work.compare("loss_falls", actual, "<", loss), points=2)

    miss = work.step("miss", "e", actual - predicted)
    halved = work.step("halved_miss", "e'", miss / (2 if work.slip("linear-miss") else 4))
    work.ask("halving", halved, points=1)

    limit = work.step("rate_limit", r"\eta_0", rate**2 * steepness / miss)
    work.figure("along", lambda: _along(*map(float, (loss, steepness, rate, limit))))
    work.ask("limit", limit, points=2)
    curvature = written(r"g^{\top} H g / 2", bowl(*gradient))
    work.check("second_order", "e", rate**2 * curvature, equals=miss)


def _along(loss: float, steepness: float, rate: float, limit: float) -> Plot:
    def actual(size: float) -> float:
        return loss - steepness * size * (1 - size / limit)

    reach = 1.1 * max(rate, limit / 2)
    return (
        Plot()
        .curve(actual, 0, 1.1 * max(rate, limit), legend="actual")
        .line([0, reach], [loss, loss - steepness * reach], "dashed", "predicted")
        .level(loss, "dotted", "start")
        .points([rate, rate], [actual(rate), loss - steepness * rate], legend="step")
    )
