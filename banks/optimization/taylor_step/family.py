from functools import reduce
from operator import add

import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Plot,
    Work,
    in_any_order,
    sqrt,
    squared_norm,
    vector,
    written,
)

# For each learning rate, the largest coefficient of a square. About half of the steps overshoot.
STEEPEST = {"0.1": 4, "0.2": 7, "0.25": 6, "0.3": 5, "0.4": 4}
# Each cross term's symbol, and the weights that it joins.
PAIRS = {"c": (0, 1), "q": (0, 2), "r": (1, 2)}


class Given(Givens, frozen=True):
    """The loss is squares[0] * w1^2 + cross * w1 * w2 + squares[1] * w2^2 + constant.

    A third weight adds squares[2] * w3^2, and `other_crosses` for w1 * w3 and w2 * w3.
    """

    squares: list[Fraction]
    cross: Fraction
    constant: Fraction
    start: list[Fraction]
    learning_rate: Fraction
    other_crosses: list[Fraction] = []

    def validate(self) -> None:
        self.need_length("squares", 1, 3)
        self.need_same_length("squares", "start")
        self.need("cross", len(self.start) > 1 or not self.cross, "be 0 for a single weight")
        others = 2 if len(self.start) == 3 else 0
        self.need_length("other_crosses", others, others)
        self.need_positive("learning_rate")
        self.need("start", any(self.hessian @ self.start), "not be a point where the gradient is 0")

    @property
    def hessian(self) -> np.ndarray:
        upper = np.diag(np.array(self.squares, object))
        for pair, each in zip(PAIRS.values(), [self.cross, *self.other_crosses], strict=False):
            if each:
                upper[pair] = each
        return np.asarray(upper + upper.T)


def draw(random: Draw) -> Given:
    rate = random.choice(list(STEEPEST))
    squares = [Fraction(each) for each in random.sample(range(1, STEEPEST[rate] + 1), 2)]
    cross = Fraction(random.sign() * random.integer(1, 2))
    start = [Fraction(random.sign() * random.integer(1, 3)) for _ in squares]
    return Given(squares, cross, Fraction(random.integer(1, 9)), start, Fraction(rate))


def solve(g: Given, work: Work) -> None:
    squares = [work.let(*each) for each in zip(("a", "b", "p"), g.squares, strict=False)]
    k = work.let("k", g.constant)
    w, rate = work.let_vector("w", g.start), work.let(r"\eta", g.learning_rate)
    named = zip(PAIRS.items(), [g.cross, *g.other_crosses], strict=False)
    crosses = {pair: work.let(symbol, each) for (symbol, pair), each in named if each}

    def form(x: Matrix) -> Num:
        first, *rest = (a * each**2 for a, each in zip(squares, x, strict=True))
        return reduce(add, [first, *(c * x[i] * x[j] for (i, j), c in crosses.items()), *rest])

    loss = work.step("loss", "L(w)", form(w) + k)
    slopes = [2 * a * each for a, each in zip(squares, w, strict=True)]
    if not work.slip("cross-term-dropped"):
        for (i, j), c in crosses.items():
            slopes[i], slopes[j] = slopes[i] + c * w[j], slopes[j] + c * w[i]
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
    actual = work.step("actual", "L(u)", form(moved) + k)
    work.require(actual.value != loss.value, "the step leaves the loss as it was")
    work.ask("truth", actual, work.compare("loss_falls", actual, "<", loss), points=2)

    miss = work.step("miss", "e", actual - predicted)
    halved = work.step("halved_miss", "e'", miss / (2 if work.slip("linear-miss") else 4))
    work.ask("halving", halved, points=1)

    # From the givens, so that a student's own values never take the part away.
    downhill = g.hessian @ g.start
    work.fact("curves_up", curves_up := bool(downhill @ g.hessian @ downhill > 0))
    work.fact("is_bowl", bool(min(np.linalg.eigvalsh(g.hessian.astype(float))) > -1e-12))
    if curves_up:
        limit = work.step("rate_limit", r"\eta_0", in_any_order(rate**2 * steepness / miss))
        work.figure("along", lambda: _along(*map(float, (loss, steepness, rate, limit))))
        work.ask("limit", limit, points=2)
    else:
        work.leave_out("limit", "none")
    curvature = written(r"g^{\top} H g / 2", form(gradient))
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
