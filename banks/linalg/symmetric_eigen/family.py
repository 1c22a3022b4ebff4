from math import atan2, gcd

import numpy as np

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Plot,
    Work,
    determinant,
    sqrt,
    squared_norm,
    trace,
    vector,
)

KINDS = (
    "positive-definite",
    "positive-semidefinite",
    "indefinite",
    "negative-semidefinite",
    "negative-definite",
)


class Given(Givens, frozen=True):
    """The test vector and definiteness concern `second_matrix`, or `matrix` if there is none."""

    matrix: list[list[Fraction]]
    test_vector: tuple[Fraction, Fraction] = (Fraction(1), Fraction(-1))
    second_matrix: list[list[Fraction]] = []

    def validate(self) -> None:
        for name in ("matrix", "second_matrix") if self.second_matrix else ("matrix",):
            self.need_shape(name, 2, 2)
            self.need_symmetric(name)
        (a, b), (_, d) = self.matrix
        self.need("matrix", a != d or b != 0, "have distinct eigenvalues, to fix its eigenvectors")
        self.need("test_vector", any(self.test_vector), "not be zero")


def draw(random: Draw) -> Given:
    # A multiple of the identity plus a multiple of u u^T has whole eigenvalues.
    p, q = random.shuffled(random.choice([(1, 1), (1, 2), (1, 2), (1, 3), (2, 3)]))
    stretch, least = random.decimal(1, 30 // (p * p + q * q)), random.decimal(1, 12)
    sign = 1 if random.story == "marks" else random.sign()
    between = sign * stretch * p * q
    covariance = [[least + stretch * p * p, between], [between, least + stretch * q * q]]
    test = (random.decimal(1, 3), random.sign() * random.decimal(1, 3))
    return Given(covariance, test, _claimed_covariance(random, sign))


def _claimed_covariance(random: Draw, sign: int) -> list[list[Fraction]]:
    """Singular, or just to either side of it."""
    p, q, scale = random.decimal(1, 3), random.decimal(1, 3), random.integer(1, 2)
    between = scale * p * q + random.choice((-2, -1, 0, 0, 1, 1, 2))
    random.require(between > 0, "the second matrix is diagonal")
    return [[scale * p * p, sign * between], [sign * between, scale * q * q]]


def solve(g: Given, work: Work) -> None:
    a = work.let_matrix("A", g.matrix)
    t, d = work.step("trace", "t", trace(a)), work.step("determinant", "d", determinant(a))
    gap = work.step("gap", "s", sqrt(t**2 - 4 * d))
    roots = [(t + gap) / 2, (t - gap) / 2]
    if work.slip("diagonal-read"):
        roots = sorted([a[0, 0], a[1, 1]], key=float, reverse=True)
    first, second = work.steps("eigenvalues", r"\lambda_#", roots)
    work.check("sum_check", r"\lambda_1 + \lambda_2", first + second, equals=t)
    if not isinstance(gap.value, float):  # rounded roots would match only roughly
        work.check("product_check", r"\lambda_1 \lambda_2", first * second, equals=d)
    work.ask("eigenvalues", first, second, points=2)

    directions = [
        work.step("eigenvector_directions", "v_#", _eigenvector(work, a, value))
        for value in (first, second)
    ]
    work.ask("eigenvectors", directions, points=2, up_to_scale=True)

    if d.value >= 0 and t.value > 0:
        sizes = [sqrt(first), sqrt(second)] if work.slip("share-of-roots") else [first, second]
        share = work.step("first_variance_share", "f", sizes[0] / (sizes[0] + sizes[1]))
        work.figure("ellipse", lambda: _ellipse(first, second, directions[0]))
        work.ask("share", share, points=1)

    _definiteness(g, work, work.let_matrix("B", g.second_matrix) if g.second_matrix else a)


def _eigenvector(work: Work, a: Matrix, eigenvalue: Num) -> Matrix:
    """At right angles to the first row of A - lambda I, in lowest terms where it is whole."""
    if not a[0, 1].value:
        return vector([1, 0] if a[0, 0].value == eigenvalue.value else [0, 1])
    if a[0, 1].value > 0:
        direction = vector([a[0, 1], eigenvalue - a[0, 0]])
    else:
        direction = vector([-a[0, 1], a[0, 0] - eigenvalue])
    if work.slip("row-as-vector"):
        direction = vector([a[0, 0] - eigenvalue, a[0, 1]])
    x, y = direction.value
    common = gcd(int(x), int(y)) if x == int(x) and y == int(y) else 1
    return direction / common if common > 1 else direction


def _definiteness(g: Given, work: Work, b: Matrix) -> None:
    u = work.let_vector("u", g.test_vector)
    cross = b[0, 1] if work.slip("cross-term-once") else 2 * b[0, 1]
    terms = b[0, 0] * u[0] ** 2 + cross * u[0] * u[1] + b[1, 1] * u[1] ** 2
    form = work.step("quadratic_form", "q", terms)
    quotient = work.step("rayleigh_quotient", "R", form / squared_norm(u))
    work.ask("form", form, quotient, points=2)

    _, minor = work.steps("leading_minors", "D_#", [b[0, 0], determinant(b)])
    both = b[0, 0] * b[1, 1] if work.slip("diagonal-judged") else minor
    side = "positive" if b[0, 0].value + b[1, 1].value >= 0 else "negative"
    kind = "indefinite" if both < 0 else f"{side}-{'definite' if both > 0 else 'semidefinite'}"
    verdict = work.decide("definiteness", kind, KINDS)
    valid = work.decide("valid_covariance", verdict.value in KINDS[:2])
    work.ask("definiteness", verdict, valid, points=2)


def _ellipse(first: Num, second: Num, direction: Matrix) -> Plot:
    """In the complex plane, where turning to the first eigenvector is one product."""
    turn = np.exp(1j * atan2(float(direction[1]), float(direction[0])))
    long, short = float(first) ** 0.5 * turn, abs(float(second)) ** 0.5 * turn * 1j
    short = -short if short.real < 0 else short  # as the key gives it
    angles = np.linspace(0, 2 * np.pi, 61)
    outline = long * np.cos(angles) + short * np.sin(angles)
    return (
        Plot(equal_scales=True)
        .line(outline.real, outline.imag, "faint")
        .arrows([0, long.real], [0, long.imag], legend="first")
        .arrows([0, short.real], [0, short.imag], "dashed", legend="second")
    )
