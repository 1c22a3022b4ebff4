import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Plot,
    Work,
    adjugate,
    determinant,
    dot,
    matrix,
    norm,
    sqrt,
)

NAMES = ("A", "B")


class Given(Givens, frozen=True):
    mean: list[Fraction]
    covariance: list[list[Fraction]]
    points: list[list[Fraction]]

    def validate(self) -> None:
        self.need_length("mean", 2, 2)
        self.need_shape("covariance", 2, 2)
        self.need_shape("points", 2, 2)
        (a, b), (c, d) = self.covariance
        self.need_symmetric("covariance")
        self.need("covariance", a > 0 and a * d > b * c, "be positive definite")


def draw(random: Draw) -> Given:
    low, high, sign = {"bearings": (50, 70, 1), "marks": (22, 34, 1), "courier": (20, 35, -1)}[
        random.story
    ]
    first, second = random.integer(2, 10), random.integer(2, 10)
    linked = [c for c in range(1, 10) if 20 * first * second <= 100 * c * c <= 80 * first * second]
    shared = sign * random.choice(linked)
    mean = [random.decimal(low, high) for _ in range(2)]
    # One point lies along the correlation and one across it, where the two distances part ways.
    points = []
    for slope, reach in random.shuffled([(sign, 6), (-sign, 4)]):
        side = random.sign()
        x, y = random.integer(1, reach), random.integer(1, reach)
        points.append([mean[0] + side * x, mean[1] + side * slope * y])
    covariance = [[Fraction(first), Fraction(shared)], [Fraction(shared), Fraction(second)]]
    return Given(mean, covariance, points)


def solve(g: Given, work: Work) -> None:
    mean, covariance = work.let_vector(r"\mu", g.mean), work.let_matrix(r"\Sigma", g.covariance)
    offsets = [
        work.step("offsets", r"\delta_#", work.let_vector(f"x_{name}", point) - mean, at=name)
        for name, point in zip(NAMES, g.points, strict=True)
    ]
    straight = work.steps("euclidean_distances", "e_#", map(norm, offsets), at=NAMES)
    work.ask("euclidean", straight, points=1)

    if work.slip("correlation-ignored"):
        covariance = matrix([[covariance[0, 0], 0], [0, covariance[1, 1]]])
    size = work.step("determinant", r"\det\Sigma", determinant(covariance))
    flipped = adjugate(covariance)
    if work.slip("sign-kept"):
        flipped = matrix([[flipped[0, 0], covariance[0, 1]], [covariance[1, 0], flipped[1, 1]]])
    inverse = work.step("inverse", r"\Sigma^{-1}", flipped / size, fraction=True)
    work.ask("inverse", inverse, points=2)

    metric = covariance if work.slip("not-inverted") else inverse
    weighted = [
        work.step("weighted_offsets", "u_#", metric @ offset, at=name, fraction=True)
        for name, offset in zip(NAMES, offsets, strict=True)
    ]
    squares = work.steps("squared_distances", "q_#", map(dot, offsets, weighted), at=NAMES)
    roots = squares if work.slip("no-root") else map(sqrt, squares)
    first, second = work.steps("distances", "d_#", roots, at=NAMES)
    work.require(max(first.value, second.value) < 6, "a point is implausibly far out")
    work.require(first.value != second.value, "the distances are tied")
    work.ask("distances", first, second, points=4)

    further = "equal" if first == second else NAMES[first < second]
    work.ask("unusual", work.decide("more_unusual", further, [*NAMES, "equal"]), points=1)

    work.check("undone", r"\delta_A", covariance @ weighted[0], equals=offsets[0])
    work.figure("contours", lambda: _contours(g, covariance, first, second))


def _contours(g: Given, covariance: Matrix, first: Num, second: Num) -> Plot:
    variances, axes = np.linalg.eigh(np.array(covariance.value, float))
    angles = np.linspace(0, 2 * np.pi, 73)
    unit = (axes * np.sqrt(np.abs(variances))) @ [np.cos(angles), np.sin(angles)]
    centre = np.array(g.mean, float)[:, None]
    one, other = centre + float(first) * unit, centre + float(second) * unit
    across, up = zip(*g.points, strict=True)
    return (
        Plot(equal_scales=True)
        .line(one[0], one[1], "solid", "first")
        .line(other[0], other[1], "dashed", "second")
        .points(g.mean[:1], g.mean[1:], "plus", "mean")
        .points(across, up, labels=NAMES)
    )
