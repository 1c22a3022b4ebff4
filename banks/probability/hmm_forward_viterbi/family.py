from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from mlgen.author import (
    Diagram,
    Draw,
    Fraction,
    Givens,
    Num,
    PositiveCount,
    Work,
    argmax,
    has_one_largest,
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

    # A state that stays nine times in ten can outweigh an observation that points away from it.
    first_stays, second_stays = random.sample((6, 7, 8, 9), 2)
    # The first symbol points to state A, and the last to state B.
    first, second = (shares(*random.choice(EMISSIONS)) for _ in "AB")
    observations = random.shuffled([1, 3, random.choice((1, 2, 2, 3))])
    return Given(
        initial=shares(random.choice((3, 4, 6, 7, 8))),
        transitions=[shares(first_stays), shares(10 - second_stays)],
        emissions=[first, second[::-1]],
        observations=observations,
    )


class Model(NamedTuple):
    """`moves[i][j]` leads from i to j. `emits[t][j]` is state j's chance of o_t, from t = 1."""

    start: list[Num]
    moves: list[list[Num]]
    emits: dict[int, list[Num]]

    @property
    def later_times(self) -> list[int]:
        return list(self.emits)[1:]

    def arriving(self, before: list[Num]) -> list[list[Num]]:
        """For each state, what reaches it from each state."""
        states = range(len(before))
        return [[before[i] * self.moves[i][j] for i in states] for j in states]

    def emitted(self, t: int, reached: list[Num]) -> list[Num]:
        return [each * chance for each, chance in zip(reached, self.emits[t], strict=True)]


def solve(g: Given, work: Work) -> None:
    model = _model(g, work)
    opening = work.unless_slip(model.emitted(1, model.start), no_first_emission=model.start)
    first = work.steps("first", r"\alpha_1(#)", opening, at=STATES)
    work.ask("first", first, points=1)
    _forward(work, model, first)
    _viterbi(work, model, first)


def _forward(work: Work, model: Model, alpha: list[Num]) -> None:
    for t in model.later_times:
        reached = [
            work.unless_slip(total(ways), never_switches=ways[j])
            for j, ways in enumerate(model.arriving(alpha))
        ]
        name = "final" if t == len(model.emits) else "forward"
        alpha = work.steps(name, rf"\alpha_{{{t}}}(#)", model.emitted(t, reached), at=STATES)
    work.ask("forward", alpha, points=3)

    likelihood = work.step("likelihood", "P(o)", total(alpha))
    share = alpha[0] if work.slip("not-normalised") else alpha[0] / likelihood
    work.ask("likelihood", likelihood, work.step("filtered", "q", share), points=2)


def _viterbi(work: Work, model: Model, first: list[Num]) -> None:
    def best(values: list[Num]) -> int:
        work.require(has_one_largest(values), "paths tie")
        return argmax(values)

    deltas, pointers = [work.steps("first_best", r"\delta_1(#)", first, at=STATES)], []
    for t in model.later_times:
        arriving = model.arriving(deltas[-1])
        pointers.append([best(ways) for ways in arriving])
        reached = [work.unless_slip(maximum(*ways), summed=total(ways)) for ways in arriving]
        column = model.emitted(t, reached)
        deltas.append(work.steps("best", rf"\delta_{{{t}}}(#)", column, at=STATES))
    joint = work.step("path_probability", "P^*", maximum(*deltas[-1]))

    path = [best(deltas[-1])]
    for sources in reversed(pointers):
        path.insert(0, sources[path[0]])
    fits_page = len(path) <= 6  # a longer trellis, or product along the path, is too wide
    if fits_page:
        work.figure("trellis", lambda: _trellis(deltas, pointers, path))
    work.ask("viterbi", joint, points=2)

    # Either shortcut often finds the best path too. If it never did, its opposite would.
    for slip, columns in (("no-backtracking", deltas), ("emissions-alone", model.emits.values())):
        if (guess := _leaders(columns)) != path and work.slip(slip):
            path = guess
    names = STATES[: len(first)]
    work.ask("path", [work.decide("path", names[j], names, symbol="s_#") for j in path], points=2)

    factors = [model.start[path[0]], model.emits[1][path[0]]]
    for t, (i, j) in zip(model.later_times, pairwise(path), strict=True):
        factors += [model.moves[i][j], model.emits[t][j]]
    if fits_page:
        work.check("along_path", "P^*", product(factors), equals=joint)


def _model(g: Given, work: Work) -> Model:
    names = STATES[: len(g.initial)]
    moves = [work.let_each(f"a_{{{names[i]}#}}", row, names) for i, row in enumerate(g.transitions)]
    if work.slip("transitions-transposed"):
        moves = [list(column) for column in zip(*moves, strict=True)]
    emits = {
        t: [
            work.let(f"b_{name}(o_{{{t}}})", row[seen - 1])
            for name, row in zip(names, g.emissions, strict=True)
        ]
        for t, seen in enumerate(g.observations, 1)
    }
    return Model(work.let_each(r"\pi_#", g.initial, names), moves, emits)


def _leaders(columns: Iterable[list[Num]]) -> list[int]:
    """Each time's likeliest state. No student compares these, so a close call is not redrawn."""
    plain = [[each.value for each in column] for column in columns]
    return [column.index(max(column)) for column in plain]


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
