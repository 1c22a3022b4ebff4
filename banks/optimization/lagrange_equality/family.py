from math import dist

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Plot,
    Work,
    dot,
    in_any_order,
    norm,
    squared_norm,
)

# For each story, the range of the centre's coordinates.
CENTRES = {"update": (-3, 4), "forecast": (12, 40), "rail": (1, 12)}
CHANGES = [Fraction(tenths, 10) for tenths in (2, 3, 4, 5, 10, 15, 20, 30, 40, 50, 80, 100)]


class Given(Givens, frozen=True):
    """Minimise the squared distance to the centre. `change` is added to the constraint's value."""

    centre: list[Fraction]
    constraint_coefficients: list[Fraction]
    constraint_value: Fraction
    change: Fraction = Fraction("0.1")

    def validate(self) -> None:
        self.need_length("centre", 1, 8)
        self.need_same_length("centre", "constraint_coefficients")
        self.need("constraint_coefficients", any(self.constraint_coefficients), "not all be 0")


def draw(random: Draw) -> Given:
    centre = [random.decimal(*CENTRES[random.story]) for _ in range(2)]
    first, second = map(Fraction, random.sample(range(1, 6), 2))
    second *= 1 if random.story == "forecast" else random.sign()
    # The solution lies this many times the coefficients away from the centre.
    reach = random.sign() * random.among("0.2", "0.4", "0.5", "0.6", "0.8", 1, "1.5")
    gap = reach * (first**2 + second**2)
    # Small enough for a first-order estimate, yet marking can tell that from the exact minimum.
    change = random.choice([each for each in CHANGES if 0.15 <= each / abs(gap) <= 0.3])
    return Given(centre, [first, second], first * centre[0] + second * centre[1] + gap, change)


def solve(g: Given, work: Work) -> None:
    c, a = work.let_vector("c", g.centre), work.let_vector("a", g.constraint_coefficients)
    b, change = work.let("b", g.constraint_value), work.let(r"\delta", g.change)

    work.derive(
        "stationarity", r"2 (x - c) = \lambda a \quad \Rightarrow \quad x = c + \frac{\lambda a}{2}"
    )
    at_centre = work.step("constraint_at_centre", "h(c)", dot(a, c))
    length = work.step("squared_length", r"\lVert a \rVert^2", squared_norm(a))
    flipped, halved = work.slip("multiplier-sign"), work.slip("two-dropped")
    gap = at_centre - b if flipped else b - at_centre
    multiplier = work.step(
        "multiplier", r"\lambda", in_any_order((gap if halved else 2 * gap) / length)
    )
    work.ask("multiplier", multiplier, points=3)

    # Either slip above is a convention of its own, which still leads to the right point.
    move = (multiplier if halved else multiplier / 2) * a
    backwards = flipped or work.slip("moved-away")
    x = work.step("solution", "x^*", c - move if backwards else c + move)
    work.check("on_constraint", "h(x^*)", dot(a, x), equals=b)
    if len(c) == 2:
        work.figure("tangent", lambda: _tangent(g, x))
    work.ask("solution", x, points=2)

    offset = work.step("offset", "d", x - c)
    size = norm(offset) if work.slip("root-taken") else squared_norm(offset)
    least = work.step("minimum", "f^*", size)
    work.ask("minimum", least, points=1)

    exact = (b + change - at_centre) ** 2 / length
    estimate = exact if work.slip("solved-again") else least + multiplier * change
    work.ask("estimate", work.step("estimate", r"\hat f", estimate), points=2)
    work.step("exact", r"f^*_{\text{new}}", exact)


def _tangent(g: Given, x: Matrix) -> Plot:
    (u, v), radius = map(float, g.centre), dist(g.centre, x.value)
    reach = 1.6 * radius or 1
    return (
        Plot((u - reach, u + reach), (v - reach, v + reach), equal_scales=True)
        .ellipse(g.centre, (radius, radius), "dashed", "contour")
        .hyperplane(g.constraint_coefficients, g.constraint_value, legend="constraint")
        .points([u], [v], "cross", legend="centre")
        .points([x[0]], [x[1]], legend="solution")
    )
