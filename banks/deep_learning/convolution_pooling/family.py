from collections.abc import Callable, Sequence
from itertools import product
from math import inf
from typing import SupportsFloat, TypeVar

from mlgen.author import (
    Diagram,
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    PositiveCount,
    Work,
    matrix,
    maximum,
    num,
    total,
)

Grid = list[list[Fraction]]
Cell = TypeVar("Cell")


class Given(Givens, frozen=True):
    """`pool` is both the side of a pooling window and its stride."""

    image: Grid
    kernel: Grid
    pool: PositiveCount = 2

    def validate(self) -> None:
        for name, grid, most in (("image", self.image, 9), ("kernel", self.kernel, 7)):
            self.need_length(name, 1, most)
            self.need(name, 1 <= len(grid[0]) <= most, f"have rows of 1 to {most} numbers")
            self.need_shape(name, len(grid), len(grid[0]))
        self.need("kernel", min(_map_shape(self)) >= 1, "fit inside 'image'")
        self.need("pool", self.pool >= 2, "be 2 or more, or nothing is pooled")


def draw(random: Draw) -> Given:
    # Four weights that are not 0 keep each sum short. They nearly cancel, so both signs appear.
    # The first column's is negative, so a peak often appears where that column meets the zeros.
    first = random.shuffled([random.choice((-1, -2)), 0, 0])
    rest = random.shuffled([1, 2, random.choice((-1, -2)), 0, 0, 0])
    kernel = [list(map(Fraction, row)) for row in zip(first, rest[:3], rest[3:], strict=True)]
    return Given([[random.decimal(0, 4) for _ in range(6)] for _ in range(4)], kernel)


def solve(g: Given, work: Work) -> None:
    work.figure("grids", lambda: _grids(g, []), on_paper=True)
    rows, columns = _map_shape(g)
    kernel = [row[::-1] for row in g.kernel[::-1]] if work.slip("flipped") else g.kernel
    taps = [(a, b, weight) for a, row in enumerate(kernel) for b, weight in enumerate(row)]

    def response(image: Grid, i: int, j: int) -> Num:
        terms = [num(weight) * image[i + a][j + b] for a, b, weight in taps if weight]
        return total(terms) if terms else num(Fraction())

    def cell_by_cell(name: str, symbol: str, cells: list[list[Num]]) -> list[list[Num]]:
        return [
            [work.step(name, f"{symbol}_#", cell, at=f"{i}{j}") for j, cell in enumerate(row, 1)]
            for i, row in enumerate(cells, 1)
        ]

    def pooled(
        name: str, symbol: str, source: list[list[Num]], pool: Callable[[list[Num]], Num]
    ) -> Matrix:
        cells = [list(map(pool, row)) for row in _windows(source, g.pool)]
        return work.step(name, symbol, matrix(cell_by_cell(f"{name}_cells", symbol, cells)))

    def peak(cells: list[Num]) -> Num:
        if work.slip("largest-size"):
            return max(cells, key=lambda cell: abs(float(cell)))
        return maximum(*cells)

    def mean(cells: list[Num]) -> Num:
        return work.unless_slip(total(cells) / len(cells), not_divided=total(cells))

    work.figure("window", lambda: _grids(g, [(a, b) for a, b, _ in taps]))
    sums = [[response(g.image, i, j) for j in range(columns)] for i in range(rows)]
    features = work.step("feature_map", "Y", matrix(cell_by_cell("entries", "Y", sums)))
    work.ask("convolve", features, points=4)
    if min(rows, columns) < g.pool:
        for part in ("max", "mean", "shift"):
            work.leave_out(part, "no_window")
        return

    y = features.cells.tolist()
    work.ask("max", pooled("max_pooled", "P", y, peak), points=1)
    work.ask("mean", pooled("mean_pooled", "Q", y, mean), points=1)

    moved = [[Fraction(0), *row[:-1]] for row in g.image]
    fresh = [[work.unless_slip(response(moved, i, 0), zero_edge=num(0))] for i in range(rows)]
    kept = [row[:-1] for row in y]
    slid = [new + old for new, old in zip(cell_by_cell("edge", "Z", fresh), kept, strict=True)]
    shifted = work.step("shifted_map", "Z", matrix(slid))
    z = shifted.cells.tolist()
    source = work.unless_slip(z, assumed_invariant=y)
    work.ask("shift", pooled("shifted_pooled", "R", source, peak), points=3)

    # Pooling is the cause if a changed peak also differs without the columns lost and gained.
    inner = [[*row, -inf] for row in kept], [[-inf, *row] for row in kept]
    peaks = zip(*(_peaks(each, g.pool) for each in (y, z, *inner)), strict=True)
    work.fact("peak_crossed", any(p != r and before != after for p, r, before, after in peaks))

    work.check("slid_along", "Z_{12}", response(moved, 0, 1), equals=features[0, 0])


def _map_shape(g: Given) -> tuple[int, int]:
    return len(g.image) - len(g.kernel) + 1, len(g.image[0]) - len(g.kernel[0]) + 1


def _windows(grid: Sequence[Sequence[Cell]], size: int) -> list[list[list[Cell]]]:
    """The cells of each full window, row by row."""
    tops, lefts = (range(0, side - size + 1, size) for side in (len(grid), len(grid[0])))
    offsets = list(product(range(size), repeat=2))
    return [[[grid[top + a][left + b] for a, b in offsets] for left in lefts] for top in tops]


def _peaks(grid: Sequence[Sequence[SupportsFloat]], size: int) -> list[float]:
    return [max(map(float, window)) for row in _windows(grid, size) for window in row]


def _grids(g: Given, shaded: list[tuple[int, int]]) -> Diagram:
    return Diagram().grid(g.image, caption="input", shaded=shaded).grid(g.kernel, caption="kernel")
