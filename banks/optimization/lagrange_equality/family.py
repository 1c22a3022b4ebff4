import numpy as np

from mlgen.author import Draw, Fraction, Givens, Matrix, Plot, Work, dot, norm, squared_norm

# For each story, the range of the centre's coordinates.
CENTRES = {"update": (-3, 4), "forecast": (12, 40), "rail": (1, 12)}


class Given(Givens, frozen=True):
    """Minimise the squared distance to the centre. `change` is added to the constraint's value."""

    centre: list[Fraction]
    constraint_coefficients: list[Fraction]
    constraint_value: Fraction
    change: Fraction = Fraction("0.1")

    def validate(self) -> None:
        self.need_length("centre", 2, 6)
        self.need_same_length("centre", "constraint_coefficients")
        self.need("constraint_coefficients", any(self.constraint_coefficients), "not all be 0")
        self.need_positive("change")


def draw(random: Draw) -> Given:
    centre = [random.decimal(*CENTRES[random.story]) for _ in range(2)]
    first, second = map(Fraction, random.sample(range(1, 6), 2))
    second *= 1 if random.story == "forecast" else random.sign()
    # The solution lies this many times the coefficients away from the centre.
    reach = random.sign() * random.among("0.2", "0.4", "0.5", "0.6", "0.8", 1, "1.5")
    gap, change = reach * (first**2 + second**2), random.among("0.2", "0.5", 1)
    random.require(abs(gap) >= 5 * change, "the change is too large for a first-order estimate")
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
    multiplier = work.step("multiplier", r"\lambda", (gap if halved else 2 * gap) / length)
    work.ask("multiplier", multiplier, points=3)

    # Either slip above is a convention of its own, which still leads to the right point.
    move = (multiplier if halved else multiplier / 2) * a
    backwards = flipped or work.slip("moved-away")
    x = work.step("solution", "x^*", c - move if backwards else c + move)
    work.check("on_constraint", "h(x^*)", dot(a, x), equals=b)
    if len(c) == 2:
        work.figure("tangent", lambda: _tangent(c, a, x))
    work.ask("solution", x, points=2)

    offset = work.step("offset", "d", x - c)
    size = norm(offset) if work.slip("root-taken") else squared_norm(offset)
    least = work.step("minimum", "f^*", size)
    work.ask("minimum", least, points=1)

    estimate = work.step("estimate", r"\hat f", least + multiplier * change)
    work.ask("estimate", estimate, points=2)
    work.step("exact", r"f^*_{\text{new}}", (b + change - at_centre) ** 2 / length)


def _tangent(c: Matrix, a: Matrix, x: Matrix) -> Plot:
    """In the complex plane, where a quarter turn is a product with 1j."""
    centre, normal, point = (complex(*map(float, each)) for each in (c, a, x))
    radius = abs(point - centre)
    circle = centre + radius * np.exp(1j * np.linspace(0, 2 * np.pi, 61))
    line = point + 1j * normal / abs(normal) * (radius or 1) * np.array([-1.3, 1.3])
    return (
        Plot(equal_scales=True)
        .line(circle.real, circle.imag, "dashed", legend="contour")
        .line(line.real, line.imag, legend="constraint")
        .points([c[0]], [c[1]], "cross", legend="centre")
        .points([x[0]], [x[1]], legend="solution")
    )
