from collections.abc import Sequence
from itertools import product
from statistics import multimode

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Marker,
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
RINGS = {
    square: [(u, v) for u, v in OFFSETS if u * u + v * v == square]
    for square in (2, 4, 5, 8, 9, 10, 13, 16, 17, 18, 20, 25)
}
# With more features, the sums are too wide for a table.
MOST_WORKED = 4
NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
MARKERS: tuple[Marker, ...] = ("circle", "dot", "square", "triangle", "plus")


class Given(Givens, frozen=True):
    """Labels are classes from 0 to 9. `stretch` multiplies the second feature in the last part."""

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
        self.need_between("labels", 0, len(NAMES) - 1)
        self.need_length("vote_sizes", 1, 6)
        most = len(self.points)
        usable = max(self.vote_sizes) <= most
        self.need("vote_sizes", usable, f"be at most the number of points, {most}")
        self.need("weighted_size", self.weighted_size <= most, f"be at most {most}")
        self.need_positive("stretch")


def draw(random: Draw) -> Given:
    stretch = random.integer(2, 4)
    # The nearest point must often stay put, which it never does if squaring `stretch` matters.
    offsets = _offsets(random, stretch, squaring_matters=random.chance(0.6))
    # Class 1 lies towards the upper right, with some overlap.
    leanings = [u + v + random.normal(0, "2.5", "0.01") for u, v in offsets]
    cut = sorted(leanings)[random.integer(3, 4)]
    labels = [int(each >= cut) for each in leanings]
    random.require(len(set(labels[:3])) == 2, "the three nearest agree")
    x, y, order = random.decimal(5, 6), random.decimal(5, 6), random.shuffled(range(7))
    points = [[x + offsets[i][0], y + offsets[i][1]] for i in order]
    return Given(points, [labels[i] for i in order], [x, y], stretch=Fraction(stretch))


def _offsets(random: Draw, stretch: int, squaring_matters: bool) -> list[tuple[int, int]]:
    """Seven points around the query, nearest first, of which one is nearest after stretching."""
    while True:
        offsets = [random.choice(RINGS[square]) for square in sorted(random.sample(RINGS, 7))]
        right, slipped = ([u * u + c * v * v for u, v in offsets] for c in (stretch**2, stretch))
        differ = right.index(min(right)) != slipped.index(min(slipped))
        if (
            right.count(min(right)) == slipped.count(min(slipped)) == 1
            and differ == squaring_matters
        ):
            return offsets


def solve(g: Given, work: Work) -> None:
    is_binary = set(g.labels) <= {0, 1}
    present = [1, 0] if is_binary else sorted(set(g.labels))
    work.fact("is_binary", is_binary)
    work.fact("class_names", [NAMES[label] for label in present])
    work.fact("class_numbers", present)
    planar = len(g.query) == 2
    if is_plotted := planar and len(present) <= len(MARKERS):
        work.figure("data", lambda: _plot(g, present, []), on_paper=True)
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
    ranked = [g.labels[i] for i in used]
    voters = [[ranked[k - 1]] if work.slip("kth-alone") else ranked[:k] for k in g.vote_sizes]
    can_tie = any(k % 2 == 0 or min(k, len(present)) > 2 for k in g.vote_sizes)
    work.fact("can_tie", can_tie)
    outcomes = [NAMES[label] for label in present] + ["tie"] * can_tie
    with work.table("vote_table", index="k"):
        work.steps("sizes", "k", g.vote_sizes)
        for label in [1] if is_binary else present:
            votes = [total(int(y == label) for y in asked) for asked in voters]
            name = "votes" if is_binary else f"votes_{label}"
            work.steps(name, "V_#", votes, at=g.vote_sizes)
        classes = [
            work.decide("classes", _commonest(asked), outcomes, symbol="y_#", at=k)
            for asked, k in zip(voters, g.vote_sizes, strict=True)
        ]
    if is_plotted:
        reaches = [squares[order[k - 1]] for k in g.vote_sizes]
        work.figure("circles", lambda: _plot(g, present, reaches))
    work.ask("classes", classes, points=3)

    if g.query in g.points:
        work.leave_out("weighted", "zero_distance")
    else:
        pulls = [d if work.slip("weight-by-distance") else 1 / d for d in distances]
        weights = work.steps("weights", "w_{(#)}", pulls)
        for_one = total(w for w, y in zip(weights, labels, strict=False) if y.value == 1)
        work.ask("weighted", work.step("share", "s", for_one / total(weights)), points=2)

    if len(g.query) == 1:
        work.leave_out("stretched", "one_feature")
        return
    c = work.let("c", g.stretch)
    sums = [_squared_length([a, c * b, *rest], blocks) for a, b, *rest in gaps]
    unsquared = [total([a**2, c * b**2, *(gap**2 for gap in rest)]) for a, b, *rest in gaps]
    if _nearest(unsquared) != _nearest(sums) and work.slip("stretch-not-squared"):
        sums = unsquared
    with work.table("stretch_table", working=len(g.query) <= MOST_WORKED):
        work.steps("stretched_numbers", "i", numbers)
        stretched = work.steps("stretched_squares", "D'_#", sums)
    work.ask("stretched", work.decide("closest", _nearest(stretched), map(str, numbers)), points=2)


def _nearest(squares: list[Num]) -> str:
    values = [each.value for each in squares]
    return str(values.index(min(values)) + 1)


def _squared_length(gaps: Sequence[Num], blocks: bool) -> Num:
    return total(map(abs, gaps)) ** 2 if blocks else sum_of_squares(gaps)


def _commonest(labels: list[int]) -> str:
    winner, *tied = multimode(labels)
    return "tie" if tied else NAMES[winner]


def _plot(g: Given, present: list[int], squared_radii: list[Num]) -> Plot:
    plot = Plot(equal_scales=True)
    for i, square in enumerate(squared_radii):
        plot.ellipse(g.query, [float(square) ** 0.5] * 2, "dotted", "" if i else "reach")
    markers = dict(zip(sorted(present), MARKERS, strict=False))
    for label in present:
        own = {str(i + 1): point for i, point in enumerate(g.points) if g.labels[i] == label}
        x, y = ([point[side] for point in own.values()] for side in (0, 1))
        plot.points(x, y, markers[label], NAMES[label], own)
    return plot.points(g.query[:1], g.query[1:], "cross", "query") if squared_radii else plot
