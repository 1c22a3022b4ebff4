from itertools import product
from typing import Final

import numpy as np

from mlgen.author import (
    Decision,
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Plot,
    Work,
    average,
    num,
    sqrt,
    sum_of_squares,
    total,
    vector,
    written,
)

NAMES = "ABCDEF"
MARKERS: Final = ("dot", "circle", "square", "triangle")
_TRIES = 200
_GRID = np.array(list(product(range(9), repeat=2)))
# The ways to put some of six points in cluster A that leave no point alone.
_SPLITS = np.array([each for each in product((0, 1), repeat=6) if 2 <= sum(each) <= 4])


class Given(Givens, frozen=True):
    points: list[tuple[Fraction, ...]]
    centroids: list[tuple[Fraction, ...]]

    def validate(self) -> None:
        self.need_length("points", 2, 50)
        self.need_length("centroids", 2, len(NAMES))
        size = len(self.points[0])
        self.need("points", 1 <= size <= 6, "have 1 to 6 coordinates each")
        self.need_shape("points", len(self.points), size)
        self.need_shape("centroids", len(self.centroids), size)
        self.need_distinct("centroids")


def draw(random: Draw) -> Given:
    low, moved = int(random.story != "lockers"), random.integer(0, 2)
    for _ in range(_TRIES):
        cells = random.sample(range(len(_GRID)), 6)
        if len(starts := _suitable_starts(cells, moved)):
            break
    random.require(len(starts) > 0, "no tidy layout was found")
    cells += starts[random.integer(0, len(starts) - 1)].tolist()
    places = [(Fraction(x + low), Fraction(y + low)) for x, y in _GRID[cells].tolist()]
    return Given([*places[:6]], [*places[6:]])


def _suitable_starts(cells: list[int], moved: int) -> np.ndarray:
    """Pairs of free cells that give no ties, means in halves, and so many points that then move."""
    points = _GRID[cells]
    sides = np.array([_SPLITS, 1 - _SPLITS])
    means = sides @ points / sides.sum(axis=2, keepdims=True)
    to_a, to_b = ((points - means[:, :, None]) ** 2).sum(axis=3)
    suits = (means % 0.5 == 0).all(axis=(0, 2)) & (to_a != to_b).all(axis=1)
    suits &= ((to_a < to_b) != _SPLITS).sum(axis=1) == moved
    squares = ((_GRID[:, None] - points) ** 2).sum(axis=2)
    found = np.zeros((len(_GRID), len(_GRID)), bool)
    for split in np.flatnonzero(suits):
        signed = (squares * (2 * _SPLITS[split] - 1)).T
        is_new_a, is_new_b = (means[:, split, None] != _GRID).any(axis=2)
        found |= (signed[:, :, None] < signed[:, None]).all(axis=0) & np.outer(is_new_a, is_new_b)
    found[cells] = found[:, cells] = False
    return np.argwhere(found)


def solve(g: Given, work: Work) -> None:
    is_flat = len(g.points[0]) == 2
    if is_flat:
        work.figure("data", lambda: _plot(g, [], []), on_paper=True)
    names = NAMES[: len(g.centroids)]
    start = [work.let_vector(rf"\mu_{k}", each) for k, each in zip(names, g.centroids, strict=True)]
    before, clusters = _assign(g, work, "first", start, "")
    work.ask("clusters", clusters, points=2)
    own = [names.index(str(each.value)) for each in clusters]

    def cost(squares: list[list[Num]]) -> Num:
        terms = [squares[k][i] for i, k in enumerate(own)]
        whole = total(map(sqrt, terms) if work.slip("not-squared") else terms)
        return whole / len(terms) if work.slip("averaged") else whole

    work.ask("start_cost", work.step("start_cost", "J_0", cost(before)), points=1)

    means = []
    for k, name in enumerate(names):
        members = [x for x, cluster in zip(g.points, own, strict=True) if cluster == k]
        if work.slip("old-centroid-counted") or not members:
            members.append(g.centroids[k])
        mean = vector(map(average, zip(*members, strict=True)))
        means.append(work.step("means", r"\mu'_#", mean, at=name))
    if is_flat and len(names) <= len(MARKERS):
        work.figure("moves", lambda: _plot(g, own, means))
    work.ask("means", means, points=2)

    after, again = _assign(g, work, "second", means, "'")
    moved = sum(old.value != new.value for old, new in zip(clusters, again, strict=True))
    if moved and work.slip("reassigned-early"):
        own = [names.index(str(each.value)) for each in again]
    work.ask("new_cost", work.step("new_cost", "J_1", cost(after)), points=2)
    work.ask("moved", work.step("moved", "m", num(moved)), points=2)


def _assign(
    g: Given, work: Work, stage: str, centroids: list[Matrix], prime: str
) -> tuple[list[list[Num]], list[Decision]]:
    """A table of squared distances, with a column for each centroid, and the nearest of them."""
    names, squares = NAMES[: len(centroids)], []
    with work.table(f"{stage}_table", working=len(centroids) == 2 and len(g.points[0]) <= 2):
        work.steps(f"{stage}_numbers", "i", range(1, len(g.points) + 1))
        for name, centre in zip(names, centroids, strict=True):
            formula = rf"\lVert x_i - \mu{prime}_{name} \rVert^2"
            gaps = [[x - c for x, c in zip(point, centre, strict=True)] for point in g.points]
            sums = [written(formula, sum_of_squares(gap)) for gap in gaps]
            squares.append(work.steps(f"{stage}_{name.lower()}", f"{name}{prime}_#", sums))
        rows = [[each.value for each in row] for row in zip(*squares, strict=True)]
        nearest = [names[row.index(min(row))] for row in rows]
        return squares, [work.decide(f"{stage}_clusters", k, names, symbol="x_#") for k in nearest]


def _plot(g: Given, own: list[int], means: list[Matrix]) -> Plot:
    sides = list(zip(*g.points, *g.centroids, strict=True))
    x_limits, y_limits = ((min(side) - 1, max(side) + 1) for side in sides)
    plot = Plot(x_limits, y_limits, equal_scales=True)
    if not means:
        x, y = zip(*g.points, strict=True)
        return plot.points(x, y, labels=[str(i + 1) for i in range(len(x))])
    for k, (old, new) in enumerate(zip(g.centroids, means, strict=True)):
        members = [i for i, cluster in enumerate(own) if cluster == k]
        xs, ys = ([g.points[i][j] for i in members] for j in (0, 1))
        plot.points(xs, ys, MARKERS[k], NAMES[k].lower(), [str(i + 1) for i in members])
        if list(old) != new.value:
            plot.arrows([old[0], new[0]], [old[1], new[1]], "dashed")
    plot.points([x for x, _ in g.centroids], [y for _, y in g.centroids], "plus", "old")
    return plot.points([each[0] for each in means], [each[1] for each in means], "cross", "new")
