from collections.abc import Sequence
from itertools import product

import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    PositiveCount,
    Work,
    num,
    sqrt,
    sum_of_squares,
    total,
)

OFFSETS = list(product(range(-4, 5), repeat=2))
# Each point gets a squared distance of its own, so that no tie has to be broken.
SQUARES = (2, 4, 5, 8, 9, 10, 13, 16, 17, 18, 20, 25)
# With more features, the sums are too wide for a table.
MOST_WORKED = 4


class Given(Givens, frozen=True):
    """Labels are 1 or 0. `stretch` multiplies the second feature in the last part."""

    points: list[list[Fraction]]
    labels: list[int]
    query: list[Fraction]
    vote_sizes: tuple[PositiveCount, ...] = (1, 3, 5)
    weighted_size: PositiveCount = 3
    stretch: Fraction = Fraction(3)

    def validate(self) -> None:
        self.need_length("points", 2, 50)
        self.need_length("query", 1, 8)
        self.need_shape("points", len(self.points), len(self.query))
        self.need_same_length("points", "labels")
        self.need("labels", set(self.labels) <= {0, 1}, "each be 1 or 0")
        self.need_length("vote_sizes", 1, 6)
        most = len(self.points)
        usable = max(self.vote_sizes) <= most
        self.need("vote_sizes", usable, f"be at most the number of points, {most}")
        self.need("weighted_size", self.weighted_size <= most, f"be at most {most}")
        self.need_positive("stretch")


def draw(random: Draw) -> Given:
    offsets = [
        random.choice([(u, v) for u, v in OFFSETS if u * u + v * v == square])
        for square in sorted(random.sample(SQUARES, 7))
    ]
    # Class 1 lies towards the upper right, with some overlap.
    leanings = [u + v + random.normal(0, "2.5", "0.01") for u, v in offsets]
    cut = sorted(leanings)[random.integer(3, 4)]
    labels = [int(each >= cut) for each in leanings]
    random.require(len(set(labels[:3])) == 2, "the three nearest agree")
    stretch = random.decimal(2, 4)
    best, second, *_ = sorted(u * u + (stretch * v) ** 2 for u, v in offsets)
    random.require(best < second, "two points tie after rescaling")
    x, y, order = random.decimal(5, 6), random.decimal(5, 6), random.shuffled(range(7))
    points = [[x + offsets[i][0], y + offsets[i][1]] for i in order]
    return Given(points, [labels[i] for i in order], [x, y], stretch=stretch)


def solve(g: Given, work: Work) -> None:
    if planar := len(g.query) == 2:
        work.figure("data", lambda: _plot(g, []), on_paper=True)
    numbers = range(1, len(g.points) + 1)
    with work.table("distance_table", working=len(g.query) <= MOST_WORKED):
        work.steps("numbers", "i", numbers)
        columns = [[num(point[j]) - q for point in g.points] for j, q in enumerate(g.query)]
        if planar:
            u, v = columns
            columns = [work.steps("first_gaps", "u_#", u), work.steps("second_gaps", "v_#", v)]
        gaps, blocks = list(zip(*columns, strict=True)), work.slip("manhattan")
        sums = [_squared_length(row, blocks) for row in gaps]
        squares = work.steps("squares", "D_#", sums)
    order = sorted(range(len(squares)), key=lambda i: squares[i].value)
    nearest = [squares[i] for i in order[: g.weighted_size]]
    roots = nearest if work.slip("no-root") else map(sqrt, nearest)
    distances = work.steps("distances", "d_{(#)}", roots)
    work.ask("distances", distances, points=2)

    with work.table("ranking", index="j"):
        used = order[: max(*g.vote_sizes, g.weighted_size)]
        work.steps("ranks", "j", numbers[: len(used)])
        work.steps("neighbours", "i", [i + 1 for i in used])
        labels = work.steps("neighbour_labels", "y_{(#)}", [g.labels[i] for i in used])
    voters = [labels[k - 1 : k] if work.slip("kth-alone") else labels[:k] for k in g.vote_sizes]
    outcomes = ("one", "zero") if all(k % 2 for k in g.vote_sizes) else ("one", "zero", "tie")
    with work.table("vote_table", index="k"):
        work.steps("sizes", "k", g.vote_sizes)
        votes = work.steps("votes", "V_#", map(total, voters), at=g.vote_sizes)
        classes = [
            work.decide("classes", _majority(ones, len(asked)), outcomes, symbol="y_#", at=k)
            for ones, asked, k in zip(votes, voters, g.vote_sizes, strict=True)
        ]
    if planar:
        work.figure("circles", lambda: _plot(g, [squares[order[k - 1]] for k in g.vote_sizes]))
    work.ask("classes", classes, points=3)

    if g.query not in g.points:
        pulls = [d if work.slip("weight-by-distance") else 1 / d for d in distances]
        weights = work.steps("weights", "w_{(#)}", pulls)
        for_one = total(w for w, y in zip(weights, labels, strict=False) if y.value)
        work.ask("weighted", work.step("share", "s", for_one / total(weights)), points=2)

    if len(g.query) == 1:
        return
    c = work.let("c", g.stretch)
    sums = [_squared_length([a, c * b, *rest], blocks) for a, b, *rest in gaps]
    if work.slip("stretch-not-squared"):
        sums = [total([a**2, c * b**2, *(gap**2 for gap in rest)]) for a, b, *rest in gaps]
    with work.table("stretch_table", working=len(g.query) <= MOST_WORKED):
        work.steps("stretched_numbers", "i", numbers)
        stretched = work.steps("stretched_squares", "D'_#", sums)
    closest = min(numbers, key=lambda i: stretched[i - 1].value)
    work.ask("stretched", work.decide("closest", str(closest), map(str, numbers)), points=2)


def _squared_length(gaps: Sequence[Num], blocks: bool) -> Num:
    return total(map(abs, gaps)) ** 2 if blocks else sum_of_squares(gaps)


def _majority(ones: Num, voters: int) -> str:
    if 2 * ones.value == voters:
        return "tie"
    return "one" if 2 * ones.value > voters else "zero"


def _plot(g: Given, squared_radii: list[Num]) -> Plot:
    plot = Plot(equal_scales=True)
    for i, square in enumerate(squared_radii):
        circle = float(square) ** 0.5 * np.exp(1j * np.linspace(0, 2 * np.pi, 61))
        x, y = circle.real + float(g.query[0]), circle.imag + float(g.query[1])
        plot.line(x, y, "dotted", "" if i else "reach")
    plot.classes(g.points, g.labels, {1: "one", 0: "zero"})
    return plot.points(g.query[:1], g.query[1:], "cross", "query") if squared_radii else plot
