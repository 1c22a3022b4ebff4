from itertools import product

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
        self.need("kernel", any(map(any, self.kernel)), "not be all 0")
        self.need("kernel", min(_map_shape(self)) >= 1, "fit inside 'image'")
        self.need_between("pool", 2, 9)


def draw(random: Draw) -> Given:
    # Four weights that are not 0 keep each sum short.
    weights = random.shuffled([1, -1, 2, random.choice((1, -1, -2)), 0, 0, 0, 0, 0])
    kernel = [list(map(Fraction, weights[start : start + 3])) for start in (0, 3, 6)]
    return Given([[random.decimal(0, 4) for _ in range(6)] for _ in range(4)], kernel)


def solve(g: Given, work: Work) -> None:
    work.figure("grids", lambda: _grids(g, []), on_paper=True)
    (rows, columns), size = _map_shape(g), g.pool
    kernel = [row[::-1] for row in g.kernel[::-1]] if work.slip("flipped") else g.kernel
    taps = [(a, b, weight) for a, row in enumerate(kernel) for b, weight in enumerate(row)]

    def response(image: Grid, i: int, j: int) -> Num:
        return total(num(weight) * image[i + a][j + b] for a, b, weight in taps if weight)

    def pooled(name: str, symbol: str, source: Matrix, by_mean: bool) -> Matrix:
        def pool(top: int, left: int) -> Num:
            cells = [source[top + a, left + b] for a, b in product(range(size), repeat=2)]
            if by_mean:
                return total(cells) if work.slip("not-divided") else total(cells) / size**2
            if work.slip("largest-size"):
                return max(cells, key=lambda cell: abs(float(cell)))
            return maximum(*cells)

        tops, lefts = (range(0, side - size + 1, size) for side in (rows, columns))
        corners = list(product(tops, lefts))
        places = [f"{top // size + 1}{left // size + 1}" for top, left in corners]
        cells = work.steps(f"{name}_cells", symbol + "_#", [pool(*at) for at in corners], at=places)
        return work.step(name, symbol, _gathered(cells, len(lefts)))

    work.figure("window", lambda: _grids(g, [(a, b) for a, b, _ in taps]))
    spots = list(product(range(rows), range(columns)))
    labels = [f"{i + 1}{j + 1}" for i, j in spots]
    entries = work.steps("entries", "Y_#", [response(g.image, *at) for at in spots], at=labels)
    features = work.step("feature_map", "Y", _gathered(entries, columns))
    work.ask("convolve", features, points=4)
    if min(rows, columns) < size:
        return

    work.ask("max", pooled("max_pooled", "P", features, by_mean=False), points=1)
    work.ask("mean", pooled("mean_pooled", "Q", features, by_mean=True), points=1)

    moved = [[Fraction(0), *row[:-1]] for row in g.image]
    fresh = [num(0) if work.slip("zero-edge") else response(moved, i, 0) for i in range(rows)]
    edge = work.steps("edge", "Z_#", fresh, at=labels[::columns])
    slid = matrix([edge[i], *(features[i, j] for j in range(columns - 1))] for i in range(rows))
    shifted = work.step("shifted_map", "Z", slid)
    source = features if work.slip("assumed-invariant") else shifted
    work.ask("shift", pooled("shifted_pooled", "R", source, by_mean=False), points=3)

    work.check("slid_along", "Z_{12}", response(moved, 0, 1), equals=features[0, 0])


def _map_shape(g: Given) -> tuple[int, int]:
    return len(g.image) - len(g.kernel) + 1, len(g.image[0]) - len(g.kernel[0]) + 1


def _gathered(cells: list[Num], columns: int) -> Matrix:
    return matrix(cells[start : start + columns] for start in range(0, len(cells), columns))


def _grids(g: Given, shaded: list[tuple[int, int]]) -> Diagram:
    return Diagram().grid(g.image, caption="input", shaded=shaded).grid(g.kernel, caption="kernel")
