from mlgen.author import Draw, Fraction, Givens, Matrix, Num, Work, num, vector

Row = list[Fraction]
LARGEST_SIDE = 8


class Given(Givens, frozen=True):
    """Without `rhs`, only the rank and the null space are asked for."""

    matrix: list[Row]
    rhs: Row = []
    candidate_solutions: list[Row] = []

    def validate(self) -> None:
        self.need_length("matrix", 2, LARGEST_SIDE)
        width = len(self.matrix[0])
        self.need("matrix", 2 <= width <= LARGEST_SIDE, f"have 2 to {LARGEST_SIDE} columns")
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
    rows[1] = _plus(rows[1], _small(random, 2), rows[2])
    rows[0] = _plus(rows[0], _small(random, 2), rows[1])
    rows[2] = _plus(rows[2], _small(random, 2), rows[1])
    rows[1] = _plus([scale * entry for entry in rows[1]], _small(random, 2), rows[0])
    rows[2] = _plus(rows[2], _small(random, 2), rows[0])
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
    a, width = work.let_matrix("A", g.matrix), len(g.matrix[0])
    rows = [[*row, *g.rhs[i : i + 1]] for i, row in enumerate(g.matrix)]
    pivots = _reduce(work, rows, width)
    counted = sum(map(any, g.matrix)) if work.slip("rows-counted") else len(pivots)
    rank = work.step("rank", "r", num(counted))
    side = len(rows) if work.slip("nullity-from-rows") else width
    work.ask("rank", rank, work.step("nullity", "k", work.let("n", side) - rank), points=3)

    basis = []
    for free in (j for j in range(width) if j not in pivots):
        sign = 1 if work.slip("signs-kept") else -1
        entries = {pivot: sign * rows[i][free] for i, pivot in enumerate(pivots)}
        cells = _spread(entries | {free: Fraction(1)}, width)
        basis.append(work.step("null_basis", "v_#", cells, fraction=True))
    if basis:
        work.ask("null_space", basis[0], points=2, up_to_scale=True)
    if g.rhs:
        _all_solutions(g, work, a, rows, pivots, basis)
    if g.candidate_solutions:
        fits = []
        for i, candidate in enumerate(g.candidate_solutions, 1):
            image = work.step("candidate_images", "A u_#", a @ work.let_vector(f"u_{i}", candidate))
            fits.append(image.value == g.rhs)
        work.ask("candidates", [work.decide("solves", fit) for fit in fits], points=2)
    if basis:
        work.check("null_image", "A v_1", a @ basis[0], equals=vector([0] * len(rows)))


def _all_solutions(
    g: Given, work: Work, a: Matrix, rows: list[Row], pivots: list[int], basis: list[Matrix]
) -> None:
    consistent = work.decide("consistent", not any(row[-1] for row in rows[len(pivots) :]))
    if not consistent.value:
        work.ask("solvable", consistent, points=2)
        return
    column = g.rhs if work.slip("rhs-untouched") else [row[-1] for row in rows]
    cells = _spread(dict(zip(pivots, column, strict=False)), len(g.matrix[0]))
    particular = work.step("particular", "p", cells, fraction=True)
    terms = "".join(f" + t_{i} %s" for i in range(1, len(basis) + 1))
    work.derive("general", "x = %s" + terms, particular, *basis)
    work.check("particular_image", "A p", a @ particular, equals=vector(g.rhs))
    work.ask("solutions", particular, points=2)


def _reduce(work: Work, rows: list[Row], width: int) -> list[int]:
    """Gauss-Jordan elimination in place, printed pivot by pivot. Returns the pivot columns."""
    _show(work, "start", rows, width, [])
    pivots: list[int] = []
    for j in range(width):
        top = len(pivots)
        source = next((i for i in range(top, len(rows)) if rows[i][j]), None)
        if source is None:
            continue
        pivots.append(j)
        if operations := _clear_column(rows, j, top, source):
            _show(work, "elimination", rows, width, operations)
    return pivots


def _clear_column(rows: list[Row], j: int, top: int, source: int) -> list[tuple[str, list[Num]]]:
    """Put a 1 in row `top` and zeros in the rest of column j. Returns the operations as TeX."""
    name = f"R_{top + 1}"
    operations: list[tuple[str, list[Num]]] = []
    if source != top:
        rows[top], rows[source] = rows[source], rows[top]
        operations.append((rf"{name} \leftrightarrow R_{source + 1}", []))
    if (pivot := rows[top][j]) != 1:
        rows[top] = [entry / pivot for entry in rows[top]]
        divisor = "(%s)" if pivot < 0 or pivot.denominator > 1 else "%s"
        operations.append((rf"{name} \leftarrow {name} / {divisor}", [num(pivot)]))
    for i, row in enumerate(rows):
        if i != top and (factor := row[j]):
            rows[i] = _plus(row, -factor, rows[top])
            sizes = [] if abs(factor) == 1 else [num(abs(factor))]
            term = f"{'-' if factor > 0 else '+'} {'%s ' * len(sizes)}{name}"
            operations.append((rf"R_{i + 1} \leftarrow R_{i + 1} {term}", sizes))
    return operations


def _show(
    work: Work, name: str, rows: list[Row], width: int, operations: list[tuple[str, list[Num]]]
) -> None:
    """One line: the operations, and the matrix that they leave."""

    def grid(columns: int) -> str:
        body = r" \\ ".join([" & ".join(["%s"] * columns)] * len(rows))
        return rf"\begin{{array}}{{{'r' * columns}}} {body} \end{{array}}"

    tex = rf"\left({grid(width)}\right)"
    if len(rows[0]) > width:
        tex = rf"\left({grid(width)}\,\middle|\,{grid(1)}\right)"
    if operations:
        listed = r" \\ ".join(text for text, _ in operations)
        tex = rf"\begin{{array}}{{l}} {listed} \end{{array}} \quad \longrightarrow \quad {tex}"
    factors = [value for _, values in operations for value in values]
    left = [entry for row in rows for entry in row[:width]]
    work.derive(name, tex, *factors, *left, *(entry for row in rows for entry in row[width:]))


def _plus(row: Row, factor: Fraction, other: Row) -> Row:
    return [entry + factor * added for entry, added in zip(row, other, strict=True)]


def _spread(entries: dict[int, Fraction], size: int) -> Matrix:
    return vector(entries.get(j, Fraction(0)) for j in range(size))
