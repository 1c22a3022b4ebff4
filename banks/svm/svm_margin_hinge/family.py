from itertools import product
from math import gcd, hypot

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    dot,
    maximum,
    norm,
    squared_norm,
    total,
    vector,
    written,
)

# The functional margins, in fifths, that put a drawn point in each place.
PLACES = {
    "outside": range(6, 16),
    "on-margin": range(5, 6),
    "inside-margin": range(1, 5),
    "wrong-side": range(-7, 0),
}
# With 1 and 7, the margin would equal the norm.
WEIGHTS = [
    w
    for w in product(range(1, 8), repeat=2)
    if gcd(*w) == 1 and 3 < hypot(*w) != 5 and set(w) != {1, 7}
]


class Given(Givens, frozen=True):
    weights: list[Fraction]
    bias: Fraction
    cost: Fraction
    points: list[list[Fraction]]
    labels: list[int]
    distance_point: list[Fraction]

    def validate(self) -> None:
        self.need_length("weights", 1, 10)
        self.need("weights", any(self.weights), "not all be 0")
        self.need_positive("cost")
        self.need_length("points", 1, 50)
        self.need_shape("points", len(self.points), len(self.weights))
        self.need_same_length("points", "labels")
        self.need("labels", set(self.labels) <= {-1, 1}, "each be 1 or -1")
        self.need_same_length("weights", "distance_point")


def draw(random: Draw) -> Given:
    low = {"cells": 1, "welds": 0, "loans": -3}[random.story]
    first, second = random.choice(WEIGHTS)
    second *= -1 if random.story == "loans" else 1
    bias = random.integer(-3, 3) - (first + second) * (low + 3)
    free = {
        (u, v): first * u + second * v + bias for u, v in product(range(low, low + 7), repeat=2)
    }

    def take(label: int, margins: range) -> list[Fraction]:
        (point,) = random.sample([x for x, score in free.items() if label * score in margins], 1)
        del free[point]
        return list(map(Fraction, point))

    places = ["inside-margin", "wrong-side", "outside", "on-margin"]
    # Often one place occurs twice, so that the last cannot be had by elimination.
    places[random.integer(0, 3)] = random.choice(places)
    labels = random.shuffled([1, 1, -1, -1])
    points = [take(y, PLACES[at]) for y, at in zip(labels, random.shuffled(places), strict=True)]
    weights, cost = [Fraction(first, 5), Fraction(second, 5)], random.among("0.5", 2, 3, 5, 10)
    return Given(
        weights, Fraction(bias, 5), cost, points, labels, take(random.sign(), range(3, 20))
    )


def solve(g: Given, work: Work) -> None:
    w, b = work.let_vector("w", g.weights), work.let("b", g.bias)
    planar = len(g.weights) == 2
    if planar:
        work.figure("data", lambda: _plot(g, with_margin=False), on_paper=True)
    length = work.step("weight_norm", r"\lVert w \rVert", norm(w))
    width = work.step("margin_width", "M", work.unless_slip(2, half_width=1) / length)
    work.ask("width", width, points=1)

    labels = work.let_each("y_#", g.labels)
    with work.table("place_table"):
        work.steps("numbers", "i", range(1, len(labels) + 1))
        products = [written(r"w \cdot x_i", dot(w, vector(x))) for x in g.points]
        scores = work.steps("scores", "f_#", [each + b for each in products])
        signed = [y * f for y, f in zip(labels, scores, strict=True)]
        margins = work.steps(
            "functional_margins", "m_#", work.unless_slip(signed, label_ignored=scores)
        )
        places = [work.decide("positions", _place(m), PLACES, symbol="x_#") for m in margins]
    if planar:
        work.figure("margin", lambda: _plot(g, with_margin=True))
    work.ask("places", places, points=2)

    losses = work.steps("hinge_losses", r"\ell_#", [maximum(0, 1 - m) for m in margins])
    work.ask("losses", losses, points=2)

    penalty = work.unless_slip(squared_norm(w) / 2, no_half=squared_norm(w))
    objective = penalty + work.let("C", g.cost) * total(losses, over="i")
    work.ask("objective", work.step("objective", "J", objective), points=2)

    score = work.step("new_score", "f(z)", dot(w, work.let_vector("z", g.distance_point)) + b)
    distance = abs(score) if work.slip("score-as-distance") else abs(score) / length
    work.ask("distance", work.step("distance", "d", distance), points=2)


def _place(margin: Num) -> str:
    if margin >= 1:
        return "on-margin" if margin == 1 else "outside"
    return "wrong-side" if margin < 0 else "inside-margin"


def _plot(g: Given, with_margin: bool) -> Plot:
    sides = list(zip(*g.points, g.distance_point, strict=True))
    reach = float(max(max(side) - min(side) for side in sides)) / 2 + 1
    u, v = (float(max(side) + min(side)) / 2 for side in sides)
    plot = Plot((u - reach, u + reach), (v - reach, v + reach), equal_scales=True)
    if with_margin:
        for level, legend in ((0, "boundary"), (1, "edges"), (-1, "")):
            plot.hyperplane(g.weights, level - g.bias, "dashed" if level else "solid", legend)
    plot.classes(g.points, g.labels, {1: "positive", -1: "negative"})
    return plot.points(g.distance_point[:1], g.distance_point[1:], "cross", "new")
