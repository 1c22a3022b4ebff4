from math import atan2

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
    dot,
    eigenvector,
    identity,
    lowest_terms,
    null_direction,
    principal_minor_sums,
    product,
    sqrt,
    squared_norm,
    symmetric_eigenvalues,
    total,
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
Rows = list[list[Fraction]]
_USUAL_TEST = (Fraction(1), Fraction(-1))


class Given(Givens, frozen=True):
    """The test vector and definiteness concern `second_matrix`, or `matrix` if there is none."""

    matrix: Rows
    test_vector: tuple[Fraction, ...] = _USUAL_TEST
    second_matrix: Rows = []

    def validate(self) -> None:
        self.need_length("matrix", 2, 3)
        for name in ("matrix", "second_matrix") if self.second_matrix else ("matrix",):
            self.need_shape(name, len(self.matrix), len(self.matrix))
            self.need_symmetric(name)
        if self.test_vector != _USUAL_TEST:  # which gains a 0 in three dimensions
            self.need_same_length("matrix", "test_vector")
        self.need("test_vector", any(self.test_vector), "not be zero")


def draw(random: Draw) -> Given:
    # A multiple of the identity plus a multiple of u u^T has whole eigenvalues.
    p, q = random.shuffled(random.choice([(1, 1), (1, 2), (1, 2), (1, 3), (2, 3)]))
    stretch, least = random.decimal(1, 30 // (p * p + q * q)), random.decimal(1, 12)
    sign = 1 if random.story == "marks" else random.sign()
    between = sign * stretch * p * q
    covariance = [[least + stretch * p * p, between], [between, least + stretch * q * q]]
    claimed = _claimed_covariance(random, sign)
    tests = [(x, y) for x in (1, 2, 3) for y in (-3, -2, -1, 1, 2, 3)]
    fair = [(x, y) for x, y in tests if _tells_nothing(x, y, covariance, claimed)]
    return Given(covariance, tuple(map(Fraction, random.choice(fair))), claimed)


def _claimed_covariance(random: Draw, sign: int) -> Rows:
    """Singular, or just to either side of it."""
    p, q = random.choice([(p, q) for p in (1, 2, 3) for q in (1, 2, 3) if p * q > 1])
    scale = random.decimal(1, 2)
    # Indefinite in 3 of 8, since a third would leave "a possible covariance" a safe guess.
    side = 1 if random.chance(3 / 8) else random.choice((-1, 0))
    between = scale * p * q + side * random.decimal(1, min(2, int(scale) * p * q - 1))
    return [[scale * p * p, sign * between], [sign * between, scale * q * q]]


def _tells_nothing(x: int, y: int, covariance: Rows, claimed: Rows) -> bool:
    """Whether (x, y) is an eigenvector of neither, and its form leaves the definiteness open."""
    turned = [b * (y * y - x * x) + (a - d) * x * y for (a, b), (_, d) in (covariance, claimed)]
    (a, b), (_, d) = claimed
    return all(turned) and a * x * x + 2 * b * x * y + d * y * y > 0


def solve(g: Given, work: Work) -> None:
    a = work.let_matrix("A", g.matrix)
    # Which parts exist depends on these, whatever a student finds.
    exact = largest, runner_up, *_ = symmetric_eigenvalues(a)
    values = _eigenvalues_of_three(work, a) if len(a) == 3 else _eigenvalues_of_two(work, a)
    work.check("sum_check", _symbols(" + ", values), total(values), equals=trace(a))
    if not any(isinstance(each, float) for each in exact):  # rounded roots match only roughly
        work.check("product_check", _symbols(" ", values), product(values), equals=determinant(a))
    work.ask("eigenvalues", values, points=2)

    directions = []
    if len(set(exact)) < len(a):
        work.leave_out("eigenvectors", "repeated")
    else:
        found = (_direction(work, a, value) for value in values)
        directions = [work.step("eigenvector_directions", "v_#", each) for each in found]
        work.ask("eigenvectors", directions, points=2, up_to_scale=True)

    if min(exact) < 0:
        work.leave_out("share", "negative")
    elif largest == runner_up:
        work.leave_out("share", "repeated")
    else:
        sizes = list(map(sqrt, values)) if work.slip("share-of-roots") else values
        share = work.step("first_variance_share", "f", sizes[0] / total(sizes))
        if len(a) == 2:
            work.figure("ellipse", lambda: _ellipse(values, directions))
        work.ask("share", share, points=1)

    b = work.let_matrix("B", g.second_matrix) if g.second_matrix else a
    u = work.let_vector("u", [*g.test_vector, Fraction(0)][: len(a)])
    if len(a) == 3:
        terms = dot(u, work.step("image", "w", b @ u))
    else:
        cross = work.unless_slip(2 * b[0, 1], cross_term_once=b[0, 1])
        terms = b[0, 0] * u[0] ** 2 + cross * u[0] * u[1] + b[1, 1] * u[1] ** 2
    form = work.step("quadratic_form", "q", terms)
    quotient = work.step("rayleigh_quotient", "R", form / squared_norm(u))
    work.ask("form", form, quotient, points=2)

    kind = _kind_of_three(work, b) if len(a) == 3 else _kind_of_two(work, b)
    verdict = work.decide("definiteness", kind, KINDS)
    valid = work.decide("valid_covariance", verdict.value in KINDS[:2])
    work.ask("definiteness", verdict, valid, points=2)


def _symbols(between: str, values: list[Num]) -> str:
    return between.join((r"\lambda_1", r"\lambda_2", r"\lambda_3")[: len(values)])


def _eigenvalues_of_two(work: Work, a: Matrix) -> list[Num]:
    t, d = work.step("trace", "t", trace(a)), work.step("determinant", "d", determinant(a))
    gap = work.step("gap", "s", sqrt(t**2 - 4 * d))
    roots = [(t + gap) / 2, (t - gap) / 2]
    if work.slip("diagonal-read"):
        roots = sorted(a.cells.diagonal(), key=float, reverse=True)
    return work.steps("eigenvalues", r"\lambda_#", roots)


def _eigenvalues_of_three(work: Work, a: Matrix) -> list[Num]:
    work.steps("coefficients", "c_#", principal_minor_sums(a))
    return work.steps("eigenvalues", r"\lambda_#", symmetric_eigenvalues(a))


def _direction(work: Work, a: Matrix, eigenvalue: Num) -> Matrix:
    if len(a) == 3:
        unit = work.let_matrix("I", identity(len(a)))
        return null_direction(work.step("shifted", "M_#", a - eigenvalue * unit))
    corner, between, *_ = a
    if between.value and work.slip("row-as-vector"):
        return lowest_terms(vector([corner - eigenvalue, between]))
    return lowest_terms(eigenvector(a, eigenvalue))


def _kind_of_two(work: Work, b: Matrix) -> str:
    first, _, _, last = b
    _, minor = work.steps("leading_minors", "D_#", [first, determinant(b)])
    diagonal_misleads = np.sign(float(minor)) != np.sign(float(first * last))
    work.fact("diagonal_misleads", bool(diagonal_misleads))
    both = first * last if diagonal_misleads and work.slip("diagonal-judged") else minor
    side = "positive" if trace(b).value >= 0 else "negative"
    return "indefinite" if both < 0 else f"{side}-{'definite' if both > 0 else 'semidefinite'}"


def _kind_of_three(work: Work, b: Matrix) -> str:
    """By Descartes' rule of signs, which is exact since every root is real."""
    t, m, d = (each.value for each in work.steps("minor_sums", "S_#", principal_minor_sums(b)))
    if m < 0 or t * d < 0:
        return "indefinite"
    return f"{'positive' if t >= 0 else 'negative'}-{'definite' if d else 'semidefinite'}"


def _ellipse(values: list[Num], directions: list[Matrix]) -> Plot:
    """In the complex plane, where turning to the first eigenvector is one product."""
    (first, second), (direction, _) = values, directions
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
