from itertools import product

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
    determinant,
    dot,
    ln,
    sigmoid,
)

Pair = tuple[Fraction, Fraction]
# Pooled covariances (a, b, d) whose inverses are short decimals.
POOLED = [
    (a, b, d)
    for a, b, d in product(range(2, 8), (1, 2, 3), range(2, 8))
    if a * d - b * b in (4, 5, 8, 10, 20) and b * b < 0.6 * a * d
]


class Given(Givens, frozen=True):
    """Class 0, then class 1. Each class's covariance has the divisor n - 1."""

    sizes: tuple[PositiveCount, PositiveCount]
    means: tuple[Pair, Pair]
    covariances: tuple[tuple[Pair, Pair], tuple[Pair, Pair]]
    new_point: Pair

    def validate(self) -> None:
        self.need("sizes", min(self.sizes) >= 2, "each be 2 or more")
        self.need("means", self.means[0] != self.means[1], "differ")
        valid = all(_is_covariance(each) for each in self.covariances)
        self.need("covariances", valid, "each be symmetric and positive semi-definite")
        (a, b), (c, d) = np.array(self.covariances).sum(axis=0)
        self.need("covariances", a * d > b * c, "pool to a matrix that has an inverse")


def _is_covariance(rows: tuple[Pair, Pair]) -> bool:
    (a, b), (c, d) = rows
    return b == c and min(a, d) >= 0 and a * d >= b * c


def draw(random: Draw) -> Given:
    shares, unit = random.shuffled(random.choice([(1, 2), (1, 3), (2, 3)])), random.choice((10, 20))
    a, b, d = random.choice(POOLED)
    # The classes depart from the pooled matrix in opposite ways, which cancel when weighted.
    da, dd = (random.among("-0.4", "-0.2", "0.2", "0.4") for _ in range(2))
    db = random.among("-0.2", "-0.1", "0.1", "0.2")
    first, second = (
        ((a + k * da, b + k * db), (b + k * db, d + k * dd)) for k in (shares[1], -shares[0])
    )
    random.require(_is_covariance(first) and _is_covariance(second), "a covariance is impossible")
    x, y = random.decimal(6, 10), random.decimal(8, 11)
    dx, dy = random.decimal(1, 4), random.sign() * random.decimal(1, 3)
    means = (x, y), (x + dx, y + dy)
    new = (x + dx // 2 + random.integer(-1, 2), y + dy // 2 + random.integer(-1, 2))
    random.require(new not in means, "the new point is a mean")
    return Given((unit * shares[0] + 1, unit * shares[1] + 1), means, (first, second), new)


def solve(g: Given, work: Work) -> None:
    n0, n1 = work.let_each("n_#", g.sizes, at=(0, 1))
    s0, s1 = (work.let_matrix(f"S_{k}", rows) for k, rows in enumerate(g.covariances))
    m0, m1 = (work.let_vector(rf"\mu_{k}", mean) for k, mean in enumerate(g.means))
    weighted = ((n0 - 1) * s0 + (n1 - 1) * s1) / (n0 + n1 - 2)
    pooled = work.step("pooled", "S", work.unless_slip(weighted, plain_average=(s0 + s1) / 2))
    work.ask("pooled", pooled, points=2)

    gap = work.step("gap", "d", m1 - m0)
    size = work.step("determinant", r"\Delta", determinant(pooled))
    inverse = work.step("inverse", "S^{-1}", adjugate(pooled) / size)
    direction = work.unless_slip(inverse, not_inverted=pooled) @ gap
    w = work.step("weights", "w", work.unless_slip(direction, covariance_ignored=gap))
    work.check("undone", "d", pooled @ w, equals=gap)
    work.ask("weights", w, points=3)

    middle = work.step("midpoint", "m", (m0 + m1) / 2)
    odds = ln(n0 / n1 if work.slip("priors-reversed") else n1 / n0)
    offset = work.unless_slip(odds - dot(w, middle), priors_ignored=-dot(w, middle))
    b = work.step("bias", "b", offset)
    work.ask("bias", b, points=2)

    z = work.step("score", "z", dot(w, work.let_vector("x", g.new_point)) + b)
    work.require(0.1 < abs(float(z)) < 3, "the new point is on the boundary or far from it")
    p = work.step("posterior", "p", sigmoid(z))
    verdict = work.decide("predicted", "one" if p > Fraction(1, 2) else "zero", ("zero", "one"))
    work.figure("classes", lambda: _plot(g, pooled, w, b))
    work.ask("posterior", p, verdict, points=2)


def _plot(g: Given, pooled: Matrix, w: Matrix, b: Num) -> Plot:
    means, angles = np.array(g.means, float), np.linspace(0, 2 * np.pi, 61)
    variances, axes = np.linalg.eigh(np.array(pooled.value, float))
    ellipse = (axes * np.abs(variances) ** 0.5) @ np.array([np.cos(angles), np.sin(angles)])
    outlines = [ellipse + mean[:, None] for mean in means]
    shown = np.column_stack([*outlines, np.array(g.new_point, float)])
    (left, bottom), (right, top) = shown.min(1) - 1, shown.max(1) + 1
    plot = Plot((left, right), (bottom, top), equal_scales=True)
    plot.line(outlines[0][0], outlines[0][1], "dotted", "spread")
    plot.line(outlines[1][0], outlines[1][1], "dotted").hyperplane(w, -b, legend="boundary")
    plot.points(means[:1, 0], means[:1, 1], "circle", "zero")
    plot.points(means[1:, 0], means[1:, 1], "dot", "one")
    return plot.points(g.new_point[:1], g.new_point[1:], "cross", "new")
