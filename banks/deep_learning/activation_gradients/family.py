from itertools import pairwise

from mlgen.author import (
    Diagram,
    Draw,
    Fraction,
    Givens,
    Num,
    PositiveCount,
    Work,
    num,
    product,
    sigmoid,
    tanh,
)

SUBSCRIPTS = "₁₂₃₄₅"


class Given(Givens, frozen=True):
    """A chain of units; a deeper chain's `depth` and `weight_limit`; and one `wide_layer`."""

    weights: list[Fraction]
    pre_activations: list[Fraction]
    depth: PositiveCount
    weight_limit: Fraction
    wide_layer: list[Fraction]

    def validate(self) -> None:
        self.need_length("weights", 1, 20)
        self.need_same_length("weights", "pre_activations")
        moderate = all(abs(z) <= 12 for z in self.pre_activations)
        self.need(
            "pre_activations", moderate, "lie from -12 to 12, or a slope is too small to work"
        )
        self.need_between("depth", 1, 100)
        self.need_positive("weight_limit")
        self.need_length("wide_layer", 1)


def draw(random: Draw) -> Given:
    levels = [Fraction(tenths, 10) for tenths in random.sample(range(2, 18), 3)]
    if random.chance(0.35):
        levels[random.integer(0, 2)] *= -1
    off = random.choice((2, 3, 5, 6))
    sizes = random.sample(range(1, 30), 8)
    return Given(
        weights=[random.sign() * Fraction(n, 10) for n in random.sample((5, 8, 12, 15, 20), 3)],
        pre_activations=levels,
        depth=random.integer(5, 8),
        weight_limit=random.among("1.6", 2, "2.4", "2.8", 3),
        wide_layer=random.shuffled(
            Fraction(-size if i < off else size, 10) for i, size in enumerate(sizes)
        ),
    )


def solve(g: Given, work: Work) -> None:
    if len(g.weights) <= len(SUBSCRIPTS):
        work.figure("chain", lambda: _chain(g), on_paper=True)
    levels = work.let_each("z_#", g.pre_activations)

    activated = [sigmoid(z) for z in levels]
    outputs = work.steps("sigmoid_outputs", "h_#", activated)
    inner = levels if work.slip("input-for-output") else outputs
    slopes = work.steps("sigmoid_slopes", "s_#", [h * (1 - h) for h in inner])
    work.ask("slopes", slopes, points=2)

    weights = work.step("weight_product", "P", product(work.let_each("w_#", g.weights)))

    def through(factors: list[Num]) -> Num:
        return product(factors if work.slip("weights-left-out") else [weights, *factors])

    work.ask("sigmoid", work.step("sigmoid_gradient", r"G_{\sigma}", through(slopes)), points=2)

    squashed = [tanh(z) if work.slip("tanh-not-squared") else tanh(z) ** 2 for z in levels]
    slopes = work.steps("tanh_slopes", "t_#", [1 - each for each in squashed])
    with_tanh = work.step("tanh_gradient", r"G_{\tanh}", through(slopes))
    gates = [int(z > 0) for z in g.pre_activations]
    # A unit that is off has 0 for its output and its slope alike, and decides the gradient.
    uses_outputs = all(gates) and work.slip("relu-output")
    slopes = work.steps("relu_slopes", "r_#", g.pre_activations if uses_outputs else gates)
    with_relu = work.step("relu_gradient", r"G_{\text{ReLU}}", through(slopes))
    work.ask("others", with_tanh, with_relu, points=3)

    limit, depth = work.let("c", g.weight_limit), work.let("D", g.depth)
    steepest = limit / (2 if work.slip("slope-of-half") else 4)
    work.ask("bound", work.step("bound", r"G_{\max}", steepest**depth), points=2)

    off = work.let("n_0", sum(z <= 0 for z in g.wide_layer))
    counted = num(len(g.wide_layer)) - off if work.slip("active-counted") else off
    share = work.step("sparsity", "q", counted / work.let("n", len(g.wide_layer)))
    work.ask("sparsity", share, points=1)


def _chain(g: Given) -> Diagram:
    places = [(3.2 * i, 0.0) for i in range(len(g.weights) + 1)]
    diagram = Diagram()
    for (start, end), weight in zip(pairwise(places), g.weights, strict=True):
        diagram.edge(start, end).text(((start[0] + end[0]) / 2, 0.4), weight)
    return diagram.nodes(places, ["x", *("h" + i for i in SUBSCRIPTS[: len(g.weights)])])
