from itertools import combinations
from math import atan2, lcm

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
    matrix,
    product,
    sqrt,
    squared_norm,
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
_USUAL_TEST = (Fraction(1), Fraction(-1))


class Given(Givens, frozen=True):
    """The test vector and definiteness concern `second_matrix`, or `matrix` if there is none."""

    matrix: list[list[Fraction]]
    test_vector: tuple[Fraction, ...] = _USUAL_TEST
    second_matrix: list[list[Fraction]] = []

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
    if len(a) == 3:
        _spectrum_of_three(work, a)
    else:
        _spectrum_of_two(work, a)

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


def _spectrum_of_two(work: Work, a: Matrix) -> None:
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
    if not gap.value:
        return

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


def _eigenvector(work: Work, a: Matrix, eigenvalue: Num) -> Matrix:
    if a[0, 1].value and work.slip("row-as-vector"):
        return lowest_terms(vector([a[0, 0] - eigenvalue, a[0, 1]]))
    return lowest_terms(eigenvector(a, eigenvalue))


def _kind_of_two(work: Work, b: Matrix) -> str:
    _, minor = work.steps("leading_minors", "D_#", [b[0, 0], determinant(b)])
    both = work.unless_slip(minor, diagonal_judged=b[0, 0] * b[1, 1])
    side = "positive" if b[0, 0].value + b[1, 1].value >= 0 else "negative"
    return "indefinite" if both < 0 else f"{side}-{'definite' if both > 0 else 'semidefinite'}"


def _spectrum_of_three(work: Work, a: Matrix) -> None:
    t, m, d = work.steps("coefficients", "c_#", _coefficients(a))
    values = work.steps(
        "eigenvalues", r"\lambda_#", _roots(a, *(Fraction(c.value) for c in (t, m, d)))
    )
    work.check("sum_check", r"\sum_i \lambda_i", total(values), equals=t)
    if not any(isinstance(each.value, float) for each in values):
        work.check("product_check", r"\lambda_1 \lambda_2 \lambda_3", product(values), equals=d)
    work.ask("eigenvalues", values, points=2)
    if len({each.value for each in values}) < 3:
        return

    directions, unit = [], work.let_matrix("I", identity(3))
    for value in values:
        shifted = work.step("shifted", "M_#", a - value * unit)
        directions.append(work.step("eigenvector_directions", "v_#", _normal_to_rows(shifted)))
    work.ask("eigenvectors", directions, points=2, up_to_scale=True)
    if values[-1].value >= 0:
        work.ask("share", work.step("first_variance_share", "f", values[0] / t), points=1)


def _coefficients(a: Matrix) -> list[Num]:
    """The sums of the principal minors of each size, for a 3 by 3 matrix."""

    def minor(rows: tuple[int, int], columns: tuple[int, int]) -> Num:
        return determinant(matrix([[a[i, j] for j in columns] for i in rows]))

    pairs = list(combinations(range(3), 2))
    last, middle, first = (a[0, 2 - k] * minor((1, 2), pair) for k, pair in enumerate(pairs))
    return [trace(a), total([minor(pair, pair) for pair in pairs]), first - middle + last]


def _roots(a: Matrix, t: Fraction, m: Fraction, d: Fraction) -> list[Fraction | float]:
    """Largest first. A rational root, and so any repeated one, is found exactly."""
    rough = np.linalg.eigvalsh(np.array(a.value, float)).tolist()
    scale = lcm(*(Fraction(cell.value).denominator for cell in a))
    for root in [Fraction(0), *(Fraction(round(each * scale), scale) for each in rough)]:
        if root**3 - t * root**2 + m * root == d:
            rest = t - root
            gap = sqrt(rest**2 - 4 * (m - root * rest)).value
            return sorted([root, (rest + gap) / 2, (rest - gap) / 2], reverse=True)
    return sorted(rough, reverse=True)


def _normal_to_rows(shifted: Matrix) -> Matrix:
    """The longest cross product of two rows, scaled so that its largest entry is 1."""
    rows = np.array(shifted.value, object)
    longest = max((np.cross(*pair) for pair in combinations(rows, 2)), key=lambda v: v @ v)
    entries = longest / max(longest, key=abs)
    if any(isinstance(each, float) for each in entries):
        return vector(round(float(each), 12) + 0.0 for each in entries)  # noise becomes 0
    return vector(entries * lcm(*(each.denominator for each in entries)))


def _kind_of_three(work: Work, b: Matrix) -> str:
    """By Descartes' rule of signs, which is exact since every root is real."""
    t, m, d = (each.value for each in work.steps("minor_sums", "S_#", _coefficients(b)))
    if m < 0 or t * d < 0:
        return "indefinite"
    return f"{'positive' if t >= 0 else 'negative'}-{'definite' if d else 'semidefinite'}"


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
