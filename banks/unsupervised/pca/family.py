from functools import cache
from itertools import combinations_with_replacement, product
from math import isclose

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
    average,
    determinant,
    dot,
    eigenvector,
    matrix,
    maximum,
    norm,
    num,
    sqrt,
    sum_of_squares,
    trace,
    vector,
    weighted_sum,
)

DIRECTIONS = [(1, 1), (1, 2), (2, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)]
# The names of the centred features, as symbols and as steps.
LETTERS = {"a": "first", "b": "second", "g": "third", "h": "fourth", "k": "fifth"}


class Given(Givens, frozen=True):
    """`projected` is the number of the point to project, counting from 1."""

    points: list[tuple[Fraction, ...]]
    projected: PositiveCount = 1

    def validate(self) -> None:
        self.need_length("points", 2, 50)
        self.need("points", 2 <= len(self.points[0]) <= len(LETTERS), "have 2 to 5 features each")
        self.need_shape("points", len(self.points), len(self.points[0]))
        self.need("points", len(set(self.points)) > 1, "not all be equal")
        self.need("projected", self.projected <= len(self.points), "be the number of a point")


@cache
def _centred_columns() -> np.ndarray:
    return np.array([each for each in product(range(-4, 5), repeat=5) if sum(each) == 0])


def draw(random: Draw) -> Given:
    columns, (p, q) = _centred_columns(), random.choice(DIRECTIONS)
    u = columns[random.integer(0, len(columns) - 1)]
    first, second, cross = u @ u, (columns**2).sum(axis=1), columns @ u
    # Second columns that make (p, q) the first component, with covariances in halves.
    fits = (p * q * (first - second) == (p * p - q * q) * cross) & (cross > 0) & (cross % 2 == 0)
    fits &= (0.25 * first * second < cross**2) & (cross**2 < 0.95 * first * second)
    (row,) = random.sample(np.flatnonzero(fits), 1)
    v = columns[row] * (-1 if random.story == "screens" else 1)
    low, high = {"quizzes": (8, 15), "leaves": (7, 12), "screens": (5, 8)}[random.story]
    x, y = random.decimal(low, high), random.decimal(low, high)
    if random.story == "leaves":
        x += y  # a leaf is longer than it is wide
    points: list[tuple[Fraction, ...]] = [
        (x + int(a), y + int(b)) for a, b in zip(u, v, strict=True)
    ]
    random.require(len(set(points)) == len(points), "two points coincide")
    along, across = p * u + q * columns[row], q * u - p * columns[row]
    (index,) = random.sample(np.flatnonzero(along * across), 1)
    return Given(points, int(index) + 1)


def solve(g: Given, work: Work) -> None:
    n = work.let("n", len(g.points))
    mean = work.step("mean", r"\mu", vector(map(average, zip(*g.points, strict=True))))
    c = work.step(
        "covariance", "C", _scatter(g, work, mean) / work.unless_slip(n - 1, divided_by_n=n)
    )
    work.ask("covariance", c, points=2)

    t = work.step("trace", "T", trace(c))
    root = _largest_eigenvalue(work, c, t)
    if work.slip("diagonal-read"):
        root = maximum(*c.cells.diagonal())
    largest = work.step("variance", r"\lambda_1", root)
    work.ask("variance", largest, work.step("share", "f", largest / t), points=2)

    *_, second, first = np.linalg.eigvalsh(np.array(c.value, float))
    if isclose(first, second, rel_tol=1e-9):
        work.leave_out("component", "tied")
        work.leave_out("projection", "tied")
    else:
        _project(g, work, mean, eigenvector(c, largest) if len(c) == 2 else _first_direction(c))

    lost = work.unless_slip((n - 1) * (t - largest), variance_as_error=t - largest)
    work.ask("error", work.step("error", "E", lost), points=1)


def _scatter(g: Given, work: Work, mean: Matrix) -> Matrix:
    """The sums of squares and products of the centred features."""
    centred = {}
    with work.table("centring", working=len(mean) == 2):
        work.steps("numbers", "i", range(1, len(g.points) + 1))
        features = zip(LETTERS, zip(*g.points, strict=True), mean, strict=False)
        for j, (letter, column, centre) in enumerate(features, 1):
            gaps = [x - centre for x in work.let_each(f"x_{{#{j}}}", column)]
            centred[letter] = work.steps(LETTERS[letter], f"{letter}_#", gaps)
    sums = {}
    for p, q in combinations_with_replacement(centred, 2):
        a, b = centred[p], centred[q]
        products = sum_of_squares(a, "i") if p == q else weighted_sum(a, b, "i")
        sums[p, q] = sums[q, p] = work.step("sums", "S_#", products, at=p + q)
    return matrix([[sums[p, q] for q in centred] for p in centred])


def _largest_eigenvalue(work: Work, c: Matrix, t: Num) -> Num:
    if len(c) == 2:
        d = work.step("determinant", "D", determinant(c))
        return (t + sqrt(t**2 - 4 * d)) / 2
    largest = float(np.linalg.eigvalsh(np.array(c.value, float)).max())
    # Points on a line lose nothing, and floating point must not say otherwise.
    return num(t.value if isclose(largest, t, rel_tol=1e-13) else largest)


def _first_direction(c: Matrix) -> Matrix:
    """The eigenvector of the largest eigenvalue, with 1 as its first non-zero entry."""
    *_, unit = np.linalg.eigh(np.array(c.value, float)).eigenvectors.T
    unit[np.isclose(unit, 0)] = 0
    return vector((unit / next(filter(None, unit))).tolist())


def _project(g: Given, work: Work, mean: Matrix, direction: Matrix) -> None:
    v = work.step("direction", "v", direction)
    length = work.step("length", r"\ell", norm(v))
    u = work.step("component", "u", v if work.slip("not-normalised") else v / length)
    work.ask("component", u, points=2)

    x = work.let_vector(f"x_{{{g.projected}}}", g.points[g.projected - 1])
    centred = work.step("centred", "c", work.unless_slip(x - mean, not_centred=x))
    z = work.step("score", "z", dot(u, centred))
    rebuilt = work.step("rebuilt", r"\hat x", work.unless_slip(mean + z * u, mean_lost=z * u))
    if len(u) == 2:
        work.figure("projection", lambda: _plot(g, mean, u))
    work.ask("projection", z, rebuilt, points=3)


def _plot(g: Given, mean: Matrix, component: Matrix) -> Plot:
    points, centre, u = (np.array(each, float) for each in (g.points, mean.value, component.value))
    feet = centre + np.outer((points - centre) @ u, u)
    plot = Plot(equal_scales=True).line(feet[:, 0], feet[:, 1], legend="axis")
    for i, (point, foot) in enumerate(zip(points, feet, strict=True)):
        plot.line([point[0], foot[0]], [point[1], foot[1]], "dotted", "" if i else "error")
    plot.points(points[:, 0], points[:, 1], "dot", "data", [str(i + 1) for i in range(len(points))])
    plot.points(feet[:, 0], feet[:, 1], "circle", "rebuilt")
    return plot.points(centre[:1], centre[1:], "plus", "mean")
