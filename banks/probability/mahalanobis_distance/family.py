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
    argmax,
    determinant,
    dot,
    has_one_largest,
    identity,
    matrix,
    norm,
    row_reduce,
    sqrt,
)

NAMES = "ABCDEF"
# For each number of variables, the distance beyond which 5% of Gaussian points lie.
_LIMITS = {1: "1.96", 2: "2.448", 3: "2.795", 4: "3.08"}


class Given(Givens, frozen=True):
    mean: list[Fraction]
    covariance: list[list[Fraction]]
    points: list[list[Fraction]]

    def validate(self) -> None:
        self.need_length("mean", 1, max(_LIMITS))
        self.need_shape("covariance", len(self.mean), len(self.mean))
        self.need_positive_definite("covariance")
        self.need_length("points", 1, len(NAMES))
        self.need_shape("points", len(self.points), len(self.mean))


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
    names = list(NAMES[: len(g.points)])
    offsets = [
        work.step("offsets", r"\delta_#", work.let_vector(f"x_{name}", point) - mean, at=name)
        for name, point in zip(names, g.points, strict=True)
    ]
    straight = work.steps("euclidean_distances", "e_#", map(norm, offsets), at=names)
    work.ask("euclidean", straight, points=1)

    if work.slip("correlation-ignored"):
        covariance = matrix(np.diag(covariance.cells.diagonal()))
    inverse = work.step("inverse", r"\Sigma^{-1}", _inverse(covariance, work), fraction=True)
    work.ask("inverse", inverse, points=2)

    metric = covariance if work.slip("not-inverted") else inverse
    weighted = [
        work.step("weighted_offsets", "u_#", metric @ offset, at=name, fraction=True)
        for name, offset in zip(names, offsets, strict=True)
    ]
    squares = work.steps("squared_distances", "q_#", map(dot, offsets, weighted), at=names)
    roots = squares if work.slip("no-root") else map(sqrt, squares)
    distances = work.steps("distances", "d_#", roots, at=names)
    work.require(max(each.value for each in distances) < 6, "a point is implausibly far out")
    work.require(has_one_largest(distances), "the distances are tied")
    work.ask("distances", distances, points=4)

    if len(names) == 1:
        work.leave_out("unusual", "one_point")
    else:
        further = names[argmax(distances)] if has_one_largest(distances) else "equal"
        work.ask("unusual", work.decide("more_unusual", further, [*names, "equal"]), points=1)

    limit = Fraction(_LIMITS[len(mean)])
    work.fact("limit", limit)
    work.fact("beyond", [name for name, d in zip(names, distances, strict=True) if d.value > limit])
    work.check("undone", r"\delta_A", covariance @ weighted[0], equals=offsets[0])
    if len(mean) == len(names) == 2:
        work.figure("contours", lambda: _contours(g, covariance, *distances))


def _inverse(covariance: Matrix, work: Work) -> Matrix:
    size = len(covariance)
    if size != 2:
        beside = zip(covariance.value, identity(size), strict=True)
        reduced = row_reduce(work, [[*map(Fraction, row + unit)] for row, unit in beside])
        return matrix(row[size:] for row in reduced.rows)
    a, b, c, d = covariance
    flipped = work.unless_slip(adjugate(covariance), sign_kept=matrix([[d, b], [c, a]]))
    return flipped / work.step("determinant", r"\det\Sigma", determinant(covariance))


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
        .points(across, up, labels=["A", "B"])
    )
