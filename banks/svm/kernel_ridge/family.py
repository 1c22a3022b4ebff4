import math
from itertools import combinations

import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    determinant,
    exp,
    identity,
    matrix,
    total,
    weighted_sum,
)

# For each story: the highest first input, and the lowest, highest and step of a target.
RANGES = {"river": (6, (1, 6, "0.5")), "oven": (5, (-6, 6, "1")), "plants": (3, (2, 9, "1"))}


class Given(Givens, frozen=True):
    inputs: list[Fraction]
    targets: list[Fraction]
    rbf_gamma: Fraction
    penalty: Fraction
    query: Fraction

    def validate(self) -> None:
        self.need_length("inputs", 2, 5)
        self.need_same_length("inputs", "targets")
        self.need_positive("rbf_gamma")
        self.need_non_negative("penalty")
        x = np.array(self.inputs, float)
        least = np.linalg.eigvalsh(np.exp(-float(self.rbf_gamma) * (x - x[:, None]) ** 2))[0]
        is_solvable = least + self.penalty > 5e-7
        self.need("penalty", is_solvable, "be at least 0.000001 when inputs are so alike")


def draw(random: Draw) -> Given:
    last, targets = RANGES[random.story]
    gap, gammas = random.choice(
        [(2, ("0.1", "0.2", "0.25", "0.4")), (3, ("0.1", "0.15", "0.2")), (4, ("0.05", "0.1"))]
    )
    start = random.decimal(1, last)
    y = [random.decimal(*targets) for _ in range(2)]
    random.require(all(y) and y[0] != y[1], "a target is 0, or the two are equal")
    # Off the midpoint, so that the two training points count differently.
    halves = random.choice([h for h in range(1, 2 * gap + 3) if h not in (gap, 2 * gap)])
    penalty = random.among("0.1", "0.2", "0.25", "0.3", "0.4", "0.5")
    return Given(
        [start, start + gap], y, random.among(*gammas), penalty, start + Fraction(halves, 2)
    )


def solve(g: Given, work: Work) -> None:
    x, y = work.let_each("x_#", g.inputs), work.let_each("y_#", g.targets)
    gamma, penalty = work.let(r"\gamma", g.rbf_gamma), work.let(r"\lambda", g.penalty)

    def kernel(a: Num, b: Num) -> Num:
        return exp(-gamma * work.unless_slip((a - b) ** 2, distance_not_squared=abs(a - b)))

    numbered = dict(enumerate(x, 1))
    k = {
        (i, j): work.step("similarity", f"k(x_{i}, x_{j})", kernel(numbered[i], numbered[j]))
        for i, j in combinations(numbered, 2)
    }
    rows = [[k.get((min(i, j), max(i, j)), Fraction(1)) for j in numbered] for i in numbered]
    gram = work.step("kernel_matrix", "K", matrix(rows))
    work.ask("kernel", gram, points=2)

    ones = [[1] * len(x)] * len(x)
    ridge = work.let_matrix("I", ones if work.slip("penalty-everywhere") else identity(len(x)))
    a = work.step("system", "A", work.unless_slip(gram + penalty * ridge, penalty_left_out=gram))
    if len(x) == 2:
        size = work.step("determinant", r"\det A", determinant(a))
        tops = [a[1, 1] * y[0] - a[0, 1] * y[1], a[0, 0] * y[1] - a[1, 0] * y[0]]
        solution = [top / size for top in tops]
    else:
        undone = np.linalg.inv(np.array(a.value, float)).tolist()
        inverse = work.step("inverse", "B", matrix(undone))
        solution = [weighted_sum(row, y) for row in inverse.cells]
    alphas = work.steps("dual_coefficients", r"\alpha_#", solution)
    work.ask("weights", alphas, points=3)

    query = work.let("x_*", g.query)
    near = work.steps("query_kernel", "k(x_#, x_*)", [kernel(each, query) for each in x])
    weights = work.unless_slip(alphas, targets_as_weights=y)
    prediction = work.step("prediction", "f(x_*)", weighted_sum(weights, near))
    work.figure("fit", lambda: _plot(g, alphas, prediction))
    work.ask("prediction", prediction, points=2)

    others = [alpha * k[1, j] for j, alpha in enumerate(alphas[1:], 2)]
    fitted = work.step("fitted", "f(x_1)", total([alphas[0], *others]))
    work.ask("fitted", fitted, points=1)
    work.check("from_residual", "f(x_1)", y[0] - penalty * alphas[0], equals=fitted)


def _plot(g: Given, alphas: list[Num], prediction: Num) -> Plot:
    def fit(at: float) -> float:
        bumps = (math.exp(-g.rbf_gamma * (at - x) ** 2) for x in g.inputs)
        return sum(float(alpha) * bump for alpha, bump in zip(alphas, bumps, strict=True))

    reach, marked = 1.5 / math.sqrt(g.rbf_gamma), [*g.inputs, g.query]
    start = min(marked) - reach
    return (
        Plot()
        .level(0, "faint")
        .curve(
            fit, max(start, 0) if min(marked) > 0 else start, max(marked) + reach, legend="curve"
        )
        .points(g.inputs, g.targets, "dot", "data")
        .points([g.query], [prediction], "cross", "prediction")
    )
