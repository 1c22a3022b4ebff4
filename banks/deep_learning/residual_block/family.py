from itertools import product

from mlgen.author import Diagram, Draw, Fraction, Givens, PositiveCount, Work, maximum, vector


class Given(Givens, frozen=True):
    """The branch is second @ relu(first @ x). `depth` and `branch_slope` make a scalar stack."""

    inputs: list[Fraction]
    first: list[list[Fraction]]
    second: list[list[Fraction]]
    upstream: list[Fraction]
    depth: PositiveCount
    branch_slope: Fraction

    def validate(self) -> None:
        self.need_length("inputs", 1, 4)
        self.need_length("first", 1, 6)
        self.need_shape("first", len(self.first), len(self.inputs))
        self.need_shape("second", len(self.inputs), len(self.first))
        self.need_same_length("inputs", "upstream")
        self.need_between("depth", 1, 100)


def draw(random: Draw) -> Given:
    inputs, upstream = ([random.sign() * n for n in random.sample((1, 2, 3), 2)] for _ in range(2))
    # One unit is on and one is off, so that every student meets both.
    rows = list(product((-2, -1, 1, 2), repeat=2))
    first = [
        random.choice([(u, v) for u, v in rows if side * (u * inputs[0] + v * inputs[1]) > 0])
        for side in random.shuffled((1, -1))
    ]
    sizes = random.sample(range(1, 6), 4)
    second = [[Fraction(random.sign() * n, 10) for n in row] for row in (sizes[:2], sizes[2:])]
    return Given(
        list(map(Fraction, inputs)),
        [list(map(Fraction, row)) for row in first],
        second,
        list(map(Fraction, upstream)),
        depth=random.integer(3, 5),
        branch_slope=random.sign() * random.decimal("0.15", "0.3", "0.05"),
    )


def solve(g: Given, work: Work) -> None:
    work.figure("block", _block, on_paper=True)
    x, upstream = work.let_vector("x", g.inputs), work.let_vector("u", g.upstream)
    first, second = work.let_matrix("A", g.first), work.let_matrix("B", g.second)

    z = work.step("pre_activations", "z", first @ x)
    h = work.step("hidden", "h", z if work.slip("no-relu") else vector(maximum(0, v) for v in z))
    branch = work.step("branch", "F", second @ h)
    output = work.step("output", "y", (h if work.slip("hidden-added") else x) + branch)
    work.ask("forward", branch, output, points=3)

    untransposed = work.slip("not-transposed")
    at_hidden = work.step("at_hidden", "v", (second if untransposed else second.T) @ upstream)
    is_open = work.slip("gate-ignored") or work.slip("no-relu")
    gates = work.let_each("m_#", [int(is_open or each > 0) for each in z])
    gated = work.step(
        "gated", r"\delta", vector(m * v for m, v in zip(gates, at_hidden, strict=True))
    )
    plain = work.step("plain_gradient", "g", (first if untransposed else first.T) @ gated)
    work.require(any(plain.value), "no gradient passes through the branch")
    work.ask("plain", plain, points=3)

    skipped = vector([1] * len(x)) if work.slip("one-added") else upstream
    work.ask("skip", work.step("skip_gradient", "g'", skipped + plain), points=2)

    slope, depth = work.let("a", g.branch_slope), work.let("N", g.depth)
    without = work.step("plain_stack", "G", slope**depth)
    stacked = 1 + slope**depth if work.slip("one-long-skip") else (1 + slope) ** depth
    work.ask("stack", without, work.step("skip_stack", "G'", stacked), points=2)


def _block() -> Diagram:
    start, first, second, join, end = (0, 0), (2, 1.3), (7, 1.3), (9, 0), (10.8, 0)
    diagram = Diagram().grid([["ReLU"]], at=(4.5, 1.3), width=1.6)
    branch = [(start, first), (first, (3.7, 1.3)), ((5.3, 1.3), second), (second, join)]
    for tail, head in (*branch, (start, join), (join, end)):
        diagram.edge(tail, head)
    diagram.nodes([start, first, second, join, end], ["x", "A", "B", "+", "y"])
    return diagram.caption((4.5, -0.45), "skip")
