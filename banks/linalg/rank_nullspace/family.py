from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Reduced,
    Work,
    add_multiple,
    num,
    row_reduce,
    vector,
)

Row = list[Fraction]
LARGEST_SIDE = 8


class Given(Givens, frozen=True):
    """Without `rhs`, only the rank and the null space are asked for."""

    matrix: list[Row]
    rhs: Row = []
    candidate_solutions: list[Row] = []

    def validate(self) -> None:
        self.need_length("matrix", 1, LARGEST_SIDE)
        width = len(self.matrix[0])
        self.need("matrix", 1 <= width <= LARGEST_SIDE, f"have 1 to {LARGEST_SIDE} columns")
        self.need_shape("matrix", len(self.matrix), width)
        if self.rhs or self.candidate_solutions:
            self.need_same_length("matrix", "rhs")
        self.need_length("candidate_solutions", 0, LARGEST_SIDE)
        self.need_shape("candidate_solutions", len(self.candidate_solutions), width)


def draw(random: Draw) -> Given:
    """Undo five whole row operations on a reduced matrix, so that no fraction arises."""
    pivots = random.choice([(0, 1), (0, 1), (0, 2), (0, 1, 2), (0, 1, 2), (0, 1, 3)])
    reduced = [[Fraction(j == pivot) for j in range(4)] for pivot in pivots]
    for row, pivot in zip(reduced, pivots, strict=True):
        for j in sorted({*range(pivot, 4)} - {*pivots}):
            row[j] = _small(random, 3)
        row.append(_small(random, 4))
    rows = [*reduced, [Fraction(0)] * 5][:3]
    # Rank 2 has a row to scale where rank 3 has one more entry to clear.
    scale = random.choice((-2, -1, 2)) if len(pivots) == 2 else 1
    rows[1] = add_multiple(rows[1], _small(random, 2), rows[2])
    rows[0] = add_multiple(rows[0], _small(random, 2), rows[1])
    rows[2] = add_multiple(rows[2], _small(random, 2), rows[1])
    rows[1] = add_multiple([scale * entry for entry in rows[1]], _small(random, 2), rows[0])
    rows[2] = add_multiple(rows[2], _small(random, 2), rows[0])
    matrix = [row[:4] for row in rows]
    random.require(all(abs(entry) <= 15 for row in matrix for entry in row), "an entry is large")
    candidates = [_candidate(random, reduced, pivots) for _ in range(2)]
    random.require(candidates[0] != candidates[1], "the candidates are equal")
    return Given(matrix, [row[4] for row in rows], candidates)


def _small(random: Draw, largest: int) -> Fraction:
    return random.sign() * random.decimal(1, largest)


def _candidate(random: Draw, reduced: list[Row], pivots: tuple[int, ...]) -> Row:
    """A solution with no free variable at 0, or a near miss."""
    x = [Fraction(0) if j in pivots else _small(random, 2) for j in range(4)]
    for row, pivot in zip(reduced, pivots, strict=True):
        x[pivot] = row[4] - sum(row[j] * x[j] for j in range(4) if j not in pivots)
    if random.chance(0.4):
        x[random.choice(pivots)] += random.sign()
    return x


def solve(g: Given, work: Work) -> None:
    a, height, width = work.let_matrix("A", g.matrix), len(g.matrix), len(g.matrix[0])
    rows, _, pivots = reduced = row_reduce(work, g.matrix, g.rhs)
    filled = sum(map(any, g.matrix))
    work.fact("a_row_vanishes", a_row_vanishes := filled > len(pivots))
    counted = filled if a_row_vanishes and work.slip("rows-counted") else len(pivots)
    rank = work.step("rank", "r", num(counted))
    n = work.let("n", work.unless_slip(width, nullity_from_rows=height))
    work.ask("rank", rank, work.step("nullity", "k", n - rank), points=3)

    basis = []
    for free in (j for j in range(width) if j not in pivots):
        sign = work.unless_slip(-1, signs_kept=1)
        entries = {pivot: sign * rows[i][free] for i, pivot in enumerate(pivots)}
        cells = _spread(entries | {free: Fraction(1)}, width)
        basis.append(work.step("null_basis", "v_#", cells, fraction=True))
    if basis:
        work.ask("null_space", basis[0], points=2, up_to_scale=True)
    else:
        work.leave_out("null_space", "trivial")
    if g.rhs:
        _all_solutions(g, work, a, reduced, basis)
    if g.candidate_solutions:
        fits = []
        for i, candidate in enumerate(g.candidate_solutions, 1):
            image = work.step("candidate_images", "A u_#", a @ work.let_vector(f"u_{i}", candidate))
            fits.append(image.value == g.rhs)
        work.ask("candidates", [work.decide("solves", fit) for fit in fits], points=2)
    if basis:
        work.check("null_image", "A v_1", a @ basis[0], equals=vector([0] * height))


def _all_solutions(g: Given, work: Work, a: Matrix, reduced: Reduced, basis: list[Matrix]) -> None:
    consistent = work.decide("consistent", not any(reduced.rhs[len(reduced.pivots) :]))
    if not consistent:
        work.ask("solvable", consistent, points=2)
        return
    column = work.unless_slip(reduced.rhs, rhs_untouched=g.rhs)
    cells = _spread(dict(zip(reduced.pivots, column, strict=False)), len(g.matrix[0]))
    particular = work.step("particular", "p", cells, fraction=True)
    terms = "".join(f" + t_{i} %s" for i, _ in enumerate(basis, 1))
    work.derive("general", "x = %s" + terms, particular, *basis)
    work.check("particular_image", "A p", a @ particular, equals=vector(g.rhs))
    work.ask("solutions", particular, points=2)


def _spread(entries: dict[int, Fraction], size: int) -> Matrix:
    return vector(entries.get(j, Fraction(0)) for j in range(size))
