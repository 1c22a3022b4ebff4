from mlgen.author import (
    Diagram,
    Draw,
    Fraction,
    Givens,
    Num,
    PositiveCount,
    Work,
    maximum,
    product,
    total,
)

STATES = "ABCD"
# In tenths, the chances of a state's own symbol and of the middle one.
EMISSIONS = ((5, 3), (5, 4), (6, 2), (6, 3), (7, 2))


class Given(Givens, frozen=True):
    """Row i of each table belongs to state i. An observation is a column's number, from 1."""

    initial: list[Fraction]
    transitions: list[list[Fraction]]
    emissions: list[list[Fraction]]
    observations: list[PositiveCount]

    def validate(self) -> None:
        self.need_length("initial", 2, len(STATES))
        self.need_shape("transitions", len(self.initial), len(self.initial))
        self.need_same_length("initial", "emissions")
        symbols = len(self.emissions[0])
        self.need("emissions", 2 <= symbols <= 6, "have 2 to 6 numbers in each row")
        self.need_shape("emissions", len(self.initial), symbols)
        self.need_probability("initial", "transitions", "emissions", strictly=False)
        self.need_sum_of_one("initial")
        for field, rows in (("transitions", self.transitions), ("emissions", self.emissions)):
            self.need(field, all(sum(row) == 1 for row in rows), "add up to 1 in each row")
        self.need_length("observations", 2, 15)
        self.need("observations", max(self.observations) <= symbols, f"be from 1 to {symbols}")
        reached = {i for i, share in enumerate(self.initial) if share}
        for seen in self.observations:
            rows = [self.transitions[i] for i in reached if self.emissions[i][seen - 1]]
            reached = {j for row in rows for j, share in enumerate(row) if share}
        self.need("observations", bool(reached), "be possible under the model")


def draw(random: Draw) -> Given:
    def shares(*tenths: int) -> list[Fraction]:
        return [Fraction(each, 10) for each in (*tenths, 10 - sum(tenths))]

    first_stays, second_stays = random.sample((6, 7, 8), 2)
    # The first symbol points to state A, and the last to state B.
    first, second = (shares(*random.choice(EMISSIONS)) for _ in "AB")
    observations = random.shuffled([1, 3, random.integer(1, 3)])
    return Given(
        initial=shares(random.choice((3, 4, 6, 7, 8))),
        transitions=[shares(first_stays), shares(10 - second_stays)],
        emissions=[first, second[::-1]],
        observations=observations,
    )


def solve(g: Given, work: Work) -> None:
    names, last = STATES[: len(g.initial)], len(g.observations)
    states = range(len(names))
    start = work.let_each(r"\pi_#", g.initial, names)
    moves = [work.let_each(f"a_{{{names[i]}#}}", g.transitions[i], names) for i in states]
    if work.slip("transitions-transposed"):
        moves = [list(column) for column in zip(*moves, strict=True)]
    emits = [
        [work.let(f"b_{names[j]}(o_{_subscript(t)})", g.emissions[j][seen - 1]) for j in states]
        for t, seen in enumerate(g.observations, 1)
    ]

    def column(name: str, symbol: str, t: int, values: list[Num]) -> list[Num]:
        return [
            work.step(name, f"{symbol}_{_subscript(t + 1)}({names[j]})", values[j]) for j in states
        ]

    opening = [start[j] * emits[0][j] for j in states]
    alpha = first = column(
        "first", r"\alpha", 0, start if work.slip("no-first-emission") else opening
    )
    work.ask("first", first, points=1)
    for t in range(1, last):
        arriving = [[alpha[i] * moves[i][j] for i in states] for j in states]
        merged = [
            each[j] if work.slip("never-switches") else total(each)
            for j, each in enumerate(arriving)
        ]
        alpha = column(
            "forward" if t < last - 1 else "final",
            r"\alpha",
            t,
            [merged[j] * emits[t][j] for j in states],
        )
    work.ask("forward", alpha, points=3)

    likelihood = work.step("likelihood", "P(o)", total(alpha))
    share = alpha[0] if work.slip("not-normalised") else alpha[0] / likelihood
    work.ask("likelihood", likelihood, work.step("filtered", "q", share), points=2)

    def best(values: list[Num]) -> int:
        top = max(states, key=values.__getitem__)
        work.require(sum(each.value == values[top].value for each in values) == 1, "paths tie")
        return top

    deltas, pointers = [column("first_best", r"\delta", 0, first)], []
    for t in range(1, last):
        arriving = [[deltas[-1][i] * moves[i][j] for i in states] for j in states]
        pointers.append([best(each) for each in arriving])
        merged = [total(each) if work.slip("summed") else maximum(*each) for each in arriving]
        deltas.append(column("best", r"\delta", t, [merged[j] * emits[t][j] for j in states]))
    joint = work.step("path_probability", "P^*", maximum(*deltas[-1]))

    path = [best(deltas[-1])]
    for sources in reversed(pointers):
        path.insert(0, sources[path[0]])
    fits_page = last <= 6  # a longer trellis, or product along the path, is too wide
    if fits_page:
        work.figure("trellis", lambda: _trellis(deltas, pointers, path))
    work.ask("viterbi", joint, points=2)

    if work.slip("no-backtracking"):
        path = [*map(_leader, deltas)]
    if work.slip("emissions-alone"):
        path = [*map(_leader, emits)]
    work.ask("path", [work.decide("path", names[j], names, symbol="s_#") for j in path], points=2)

    factors = [start[path[0]], emits[0][path[0]]]
    for t in range(1, last):
        factors += [moves[path[t - 1]][path[t]], emits[t][path[t]]]
    if fits_page:
        work.check("along_path", "P^*", product(factors), equals=joint)


def _subscript(t: int) -> str:
    return str(t) if t < 10 else f"{{{t}}}"


def _leader(column: list[Num]) -> int:
    return max(range(len(column)), key=lambda j: column[j].value)


def _trellis(deltas: list[list[Num]], pointers: list[list[int]], path: list[int]) -> Diagram:
    def place(t: int, state: int) -> tuple[float, float]:
        return 4 * t, -2.2 * state

    diagram = Diagram()
    for t, sources in enumerate(pointers, 1):
        for j, i in enumerate(sources):
            diagram.edge(place(t - 1, i), place(t, j), stroke="solid" if j == path[t] else "dashed")
    for t, column in enumerate(deltas):
        diagram.text((4 * t, 1.6), f"t = {t + 1}")
        for j, delta in enumerate(column):
            x, y = place(t, j)
            diagram.nodes([(x, y)], [STATES[j]], "light" if j == path[t] else "white")
            diagram.text((x, y + (-0.9 if j else 0.9)), delta)
    return diagram
