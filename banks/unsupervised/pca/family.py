from functools import cache
from itertools import product

import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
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
    sqrt,
    sum_of_squares,
    trace,
    vector,
    weighted_sum,
)

DIRECTIONS = [(1, 1), (1, 2), (2, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 3), (3, 2)]


class Given(Givens, frozen=True):
    """`projected` is the number of the point to project, counting from 1."""

    points: list[tuple[Fraction, Fraction]]
    projected: PositiveCount = 1

    def validate(self) -> None:
        self.need_length("points", 2, 50)
        self.need("projected", self.projected <= len(self.points), "be the number of a point")
        exact = np.array(self.points, object)
        centred = exact - exact.sum(axis=0) / len(exact)
        (a, b), (_, d) = centred.T @ centred
        self.need("points", a != d or b != 0, "vary most in one direction, to fix the component")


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
    points = [(x + int(a), y + int(b)) for a, b in zip(u, v, strict=True)]
    random.require(len(set(points)) == len(points), "two points coincide")
    along, across = p * u + q * columns[row], q * u - p * columns[row]
    (index,) = random.sample(np.flatnonzero(along * across), 1)
    return Given(points, int(index) + 1)


def solve(g: Given, work: Work) -> None:
    n = work.let("n", len(g.points))
    columns = [[point[j] for point in g.points] for j in (0, 1)]
    mean = work.step("mean", r"\mu", vector(map(average, columns)))
    with work.table("centring"):
        work.steps("numbers", "i", range(1, len(g.points) + 1))
        a = work.steps("first", "a_#", [x - mean[0] for x in work.let_each("x_{#1}", columns[0])])
        b = work.steps("second", "b_#", [x - mean[1] for x in work.let_each("x_{#2}", columns[1])])
    totals = [sum_of_squares(a, "i"), weighted_sum(a, b, "i"), sum_of_squares(b, "i")]
    aa, ab, bb = work.steps("sums", "S_#", totals, at=("aa", "ab", "bb"))
    divisor = work.unless_slip(n - 1, divided_by_n=n)
    c = work.step("covariance", "C", matrix([[aa, ab], [ab, bb]]) / divisor)
    work.ask("covariance", c, points=2)

    t, d = work.step("trace", "T", trace(c)), work.step("determinant", "D", determinant(c))
    root = maximum(c[0, 0], c[1, 1]) if work.slip("diagonal-read") else (t + sqrt(t**2 - 4 * d)) / 2
    largest = work.step("variance", r"\lambda_1", root)
    work.ask("variance", largest, work.step("share", "f", largest / t), points=2)

    v = work.step("direction", "v", eigenvector(c, largest))
    length = work.step("length", r"\ell", norm(v))
    u = work.step("component", "u", v if work.slip("not-normalised") else v / length)
    work.ask("component", u, points=2)

    x = work.let_vector(f"x_{{{g.projected}}}", g.points[g.projected - 1])
    centred = work.step("centred", "c", work.unless_slip(x - mean, not_centred=x))
    z = work.step("score", "z", dot(u, centred))
    rebuilt = work.step("rebuilt", r"\hat x", work.unless_slip(mean + z * u, mean_lost=z * u))
    work.figure("projection", lambda: _plot(g, mean, u))
    work.ask("projection", z, rebuilt, points=3)

    lost = work.unless_slip((n - 1) * (t - largest), variance_as_error=t - largest)
    work.ask("error", work.step("error", "E", lost), points=1)


def _plot(g: Given, mean: Matrix, component: Matrix) -> Plot:
    points, centre, u = (np.array(each, float) for each in (g.points, mean.value, component.value))
    feet = centre + np.outer((points - centre) @ u, u)
    plot = Plot(equal_scales=True).line(feet[:, 0], feet[:, 1], legend="axis")
    for i, (point, foot) in enumerate(zip(points, feet, strict=True)):
        plot.line([point[0], foot[0]], [point[1], foot[1]], "dotted", "" if i else "error")
    plot.points(points[:, 0], points[:, 1], "dot", "data", [str(i + 1) for i in range(len(points))])
    plot.points(feet[:, 0], feet[:, 1], "circle", "rebuilt")
    return plot.points(centre[:1], centre[1:], "plus", "mean")
