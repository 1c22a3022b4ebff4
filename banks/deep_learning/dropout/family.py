from mlgen.author import (
    Count,
    Diagram,
    Draw,
    Fraction,
    Givens,
    Work,
    dot,
    in_any_order,
    num,
    total,
    vector,
)

SUBSCRIPTS = "₁₂₃₄₅₆₇₈"


class Given(Givens, frozen=True):
    """In the mask, 1 keeps a unit and 0 drops it."""

    activations: list[Fraction]
    weights: list[Fraction]
    mask: list[Count]
    drop_probability: Fraction
    bias: Fraction = Fraction(0)

    def validate(self) -> None:
        self.need_length("activations", 1, 24)
        self.need_same_length("activations", "weights", "mask")
        self.need("mask", set(self.mask) <= {0, 1}, "hold only 0 and 1")
        self.need("drop_probability", 0 <= self.drop_probability < 1, "be from 0 to under 1")
        is_possible = self.drop_probability > 0 or all(self.mask)
        self.need("mask", is_possible, "keep every unit when 'drop_probability' is 0")


def draw(random: Draw) -> Given:
    # Not a half, where the chances of dropping and keeping could be confused at no cost.
    drop = random.among("0.2", "0.25", "0.4", "0.6")
    # Tenths that are still tenths once rescaled.
    tidy = [Fraction(n, 10) for n in range(2, 31) if (n / (1 - drop)).denominator == 1]
    return Given(
        activations=random.sample(tidy, 4),
        weights=[random.sign() * random.among("0.5", 1, "1.5", 2, 3) for _ in range(4)],
        mask=random.shuffled([1, 1, 0, int(drop < Fraction(2, 5))]),
        drop_probability=drop,
        bias=random.sign() * random.decimal("0.2", 1, "0.2"),
    )


def solve(g: Given, work: Work) -> None:
    if is_drawn := len(g.mask) <= len(SUBSCRIPTS):
        work.figure("network", lambda: _network(g, [1] * len(g.mask)), on_paper=True)
    h, w = work.let_vector("h", g.activations), work.let_vector("w", g.weights)
    mask, b = work.let_each("m_#", g.mask), work.let("b", g.bias)
    p = work.let("p", g.drop_probability)

    keep = work.step("keep", "q", p if work.slip("keep-for-drop") else 1 - p)
    divisor = 1 if work.slip("no-rescaling") else keep
    passed = vector(in_any_order(m * each / divisor) for m, each in zip(mask, h, strict=True))
    thinned = work.step("thinned", r"\tilde h", passed)
    work.ask("thinned", thinned, points=2)

    if is_drawn:
        work.figure("masked", lambda: _network(g, g.mask))
    work.ask("training", work.step("training_output", "y", dot(w, thinned) + b), points=1)

    gates = [num(1)] * len(mask) if work.slip("mask-forgotten") else mask
    slopes = vector(in_any_order(m * each / divisor) for m, each in zip(gates, w, strict=True))
    work.ask("gradient", work.step("gradient", "g", slopes), points=2)

    signal = keep * dot(w, h) if work.slip("scaled-twice") else dot(w, h)
    work.ask("test", work.step("test_output", "y_T", signal + b), points=2)

    squares = total([(weight * each) ** 2 for weight, each in zip(w, h, strict=True)], over="i")
    drop = 1 - p if work.slip("keep-for-drop") else p
    noise = drop * keep if work.slip("no-rescaling") else drop / keep
    work.ask("variance", work.step("variance", "V", noise * squares), points=2)


def _network(g: Given, mask: list[int]) -> Diagram:
    diagram, output = Diagram(), (5.0, 0.0)
    for i, (weight, kept) in enumerate(zip(g.weights, mask, strict=True)):
        place = (0.0, 1.25 * ((len(mask) - 1) / 2 - i))
        diagram.edge(place, output, stroke="solid" if kept else "dotted")
        # Above the line, which would otherwise read as a minus sign.
        diagram.text((1.3, 0.74 * place[1] + 0.33), weight)
        diagram.nodes([place], ["h" + SUBSCRIPTS[i] if kept else "0"], "white" if kept else "light")
    return diagram.nodes([output], ["y"])
