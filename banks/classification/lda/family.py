from functools import reduce
from itertools import combinations_with_replacement
from operator import add

import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Plot,
    PositiveCount,
    Work,
    adjugate,
    argmax,
    determinant,
    dot,
    exp,
    ln,
    matrix,
    maximum,
    num,
    sigmoid,
    total,
)

Rows = list[list[Fraction]]
NAMES = ("zero", "one", "two", "three", "four", "five")
MOST_FEATURES = 4
# Pooled covariances (a, b, d) in tenths, whose determinants make the inverses short decimals.
# No entry is whole, so none can be had by rounding a class's own.
POOLED = [
    (a, b, d)
    for size in (400, 500, 1000)
    for a in range(15, 70)
    for b in range(6, 30)
    for d, rest in [divmod(size + b * b, a)]
    if not rest and 15 <= d < 70 and b * b < 0.6 * a * d and a % 10 and b % 10 and d % 10
]


class Given(Givens, frozen=True):
    """Class 0, then class 1, and so on. Each class's covariance has the divisor n - 1."""

    sizes: list[PositiveCount]
    means: Rows
    covariances: list[Rows]
    new_point: list[Fraction]

    def validate(self) -> None:
        self.need_length("sizes", 2, len(NAMES))
        self.need_length("new_point", 1, MOST_FEATURES)
        features = len(self.new_point)
        self.need_shape("means", len(self.sizes), features)
        self.need_same_length("sizes", "covariances")
        fit = all([*map(len, rows)] == [features] * features for rows in self.covariances)
        self.need("covariances", fit, f"each have {features} rows of {features} numbers")
        self.need("sizes", max(self.sizes) >= 2, "give some class 2 or more cases")
        valid = all(map(_is_covariance, self.covariances))
        self.need("covariances", valid, "each be symmetric and positive semi-definite")
        scatter = np.tensordot(np.subtract(self.sizes, 1), np.array(self.covariances, float), 1)
        rank = np.linalg.matrix_rank(scatter)
        self.need("covariances", rank == features, "pool to a matrix that has an inverse")


def _is_covariance(rows: Rows) -> bool:
    cells = np.array(rows, float)
    variances = np.linalg.eigvalsh(cells)
    return np.array_equal(cells, cells.T) and bool(variances[0] >= -1e-12 * variances[-1])


def draw(random: Draw) -> Given:
    shares, unit = random.shuffled(random.choice([(1, 2), (1, 3), (2, 3)])), random.choice((10, 20))
    a, b, d = (Fraction(tenths, 10) for tenths in random.choice(POOLED))
    # The classes depart from the pooled matrix in opposite ways, which cancel when weighted.
    da, dd = (random.sign() * random.decimal("0.2", "0.5", "0.1") for _ in range(2))
    db = random.sign() * random.decimal("0.1", "0.3", "0.1")
    covariances = [
        [[a + k * da, b + k * db], [b + k * db, d + k * dd]] for k in (shares[1], -shares[0])
    ]
    random.require(all(map(_is_covariance, covariances)), "a covariance is impossible")
    x, y = random.decimal(6, 10), random.decimal(8, 11)
    dx, dy = random.decimal(1, 4), random.sign() * random.decimal(1, 3)
    means = [[x, y], [x + dx, y + dy]]
    new = [x + dx // 2 + random.integer(-1, 2), y + dy // 2 + random.integer(-1, 2)]
    random.require(new not in means, "the new point is a mean")
    return Given([unit * share + 1 for share in shares], means, covariances, new)


def solve(g: Given, work: Work) -> None:
    classes = range(len(g.sizes))
    n = work.let_each("n_#", g.sizes, at=classes)
    spreads = [work.let_matrix(f"S_{k}", rows) for k, rows in enumerate(g.covariances)]
    means = [work.let_vector(rf"\mu_{k}", mean) for k, mean in enumerate(g.means)]
    scatter = reduce(add, ((size - 1) * spread for size, spread in zip(n, spreads, strict=True)))
    is_binary = len(n) == 2
    is_small = is_binary and len(g.new_point) == 2
    if not is_small:
        scatter = work.step("scatter", "W", scatter)
    weighted = scatter / (reduce(add, n) - len(n))
    plain = reduce(add, spreads) / len(n)
    pooled = work.step("pooled", "S", work.unless_slip(weighted, plain_average=plain))
    work.ask("pooled", pooled, points=2)

    # Every other class is set against class 0. If there is just one, its symbols need no index.
    others = {k: "" if is_binary else f"^{{({k})}}" for k in classes[1:]}
    gaps = {k: work.step("gap", f"d{at}", means[k] - means[0]) for k, at in others.items()}
    inverse = _invert(pooled, work)
    w = {}
    for k, at in others.items():
        direction = work.unless_slip(inverse, not_inverted=pooled) @ gaps[k]
        w[k] = work.step(
            "weights", f"w{at}", work.unless_slip(direction, covariance_ignored=gaps[k])
        )
    for k, at in others.items():
        work.check("undone", f"d{at}", pooled @ w[k], equals=gaps[k])
    work.ask("weights", *w.values(), points=3)

    m = {k: work.step("midpoint", f"m{at}", (means[0] + means[k]) / 2) for k, at in others.items()}
    b = {}
    for k, at in others.items():
        odds = ln(work.unless_slip(n[k] / n[0], priors_reversed=n[0] / n[k]))
        offset = work.unless_slip(odds - dot(w[k], m[k]), priors_ignored=-dot(w[k], m[k]))
        b[k] = work.step("bias", f"b{at}", offset)
    work.ask("bias", *b.values(), points=2)

    x = work.let_vector("x", g.new_point)
    z = [work.step("score", f"z{at}", dot(w[k], x) + b[k]) for k, at in others.items()]
    work.require(0.1 < abs(float(z[0])) < 3, "the new point is on the boundary or far from it")
    if is_binary:
        p = work.step("posterior", "p", sigmoid(z[0]))
        likeliest = int(p > Fraction(1, 2))
    else:
        top = work.step("top_score", "M", maximum(0, *z))
        powers = work.steps(
            "powers", "u_#", [exp(-top), *(exp(each - top) for each in z)], at=classes
        )
        p = work.step("posterior", "p", powers[1] / total(powers))
        likeliest = argmax([num(0), *z])
    verdict = work.decide("predicted", NAMES[likeliest], NAMES[: len(n)])
    if is_small:
        work.figure("classes", lambda: _plot(g, pooled, w[1], b[1]))
    work.ask("posterior", p, verdict, points=2)


def _invert(pooled: Matrix, work: Work) -> Matrix:
    size = work.step("determinant", r"\Delta", determinant(pooled))
    cofactors, places = adjugate(pooled), range(1, len(pooled) + 1)
    if len(pooled) > 2:  # each cofactor then needs a line of its own
        found = {
            (i, j): work.step("cofactors", "C_#", cofactors[i - 1, j - 1], at=f"{i}{j}")
            for i, j in combinations_with_replacement(places, 2)
        }
        cofactors = matrix([found[min(i, j), max(i, j)] for j in places] for i in places)
    return work.step("inverse", "S^{-1}", cofactors / size)


def _plot(g: Given, pooled: Matrix, w: Matrix, b: Num) -> Plot:
    means, angles = np.array(g.means, float), np.linspace(0, 2 * np.pi, 61)
    variances, axes = np.linalg.eigh(np.array(pooled.value, float))
    ellipse = (axes * np.abs(variances) ** 0.5) @ np.array([np.cos(angles), np.sin(angles)])
    outlines = [ellipse + mean[:, None] for mean in means]
    shown = np.column_stack([*outlines, np.array(g.new_point, float)])
    (left, bottom), (right, top) = shown.min(1) - 1, shown.max(1) + 1
    plot = Plot((left, right), (bottom, top), equal_scales=True)
    plot.line(outlines[0][0], outlines[0][1], "dotted", "spread")
    plot.line(outlines[1][0], outlines[1][1], "dotted")
    if any(w.value):
        plot.hyperplane(w, -b, legend="boundary")
    plot.points(means[:1, 0], means[:1, 1], "circle", "zero")
    plot.points(means[1:, 0], means[1:, 1], "dot", "one")
    return plot.points(g.new_point[:1], g.new_point[1:], "cross", "new")
