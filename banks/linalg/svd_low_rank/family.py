from functools import cache
from itertools import product
from math import isqrt

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Work,
    adjugate,
    determinant,
    eigenvector,
    lowest_terms,
    norm,
    num,
    sqrt,
    squared_norm,
    trace,
)


class Given(Givens, frozen=True):
    matrix: list[list[Fraction]]

    def validate(self) -> None:
        self.need_length("matrix", 2, 6)
        sides = len(self.matrix), len(self.matrix[0])
        fits = min(sides) == 2 and max(sides) <= 6
        self.need("matrix", fits, "have 2 rows and 2 to 6 columns, or the other way round")
        self.need_shape("matrix", *sides)
        self.need("matrix", any(map(any, self.matrix)), "not be all 0, or there is nothing to fit")


@cache
def _tidy_matrices() -> list[tuple[int, ...]]:
    """Small matrices whose Gram matrix has whole eigenvalues but is not diagonal."""
    found = []
    for a, b, c, d in product(range(1, 12), range(12), range(12), range(-11, 12)):
        gap, off_diagonal = a * a + c * c - b * b - d * d, a * b + c * d
        discriminant = gap**2 + 4 * off_diagonal**2
        if off_diagonal and a * d != b * c and isqrt(discriminant) ** 2 == discriminant:
            found.append((a, b, c, d))
    # A symmetric matrix would let its own eigenvalues stand in for the singular values.
    # With orthogonal rows, the best fit would be just a copy of the longer row.
    return [(a, b, c, d) for a, b, c, d in found if b != c and a * c + b * d != 0]


def draw(random: Draw) -> Given:
    a, b, c, d = map(Fraction, random.choice(_tidy_matrices()))
    row, column = random.sign(), random.sign()
    rows = random.shuffled([[a, b * column], [c * row, d * row * column]])
    random.require(rows[0][1] != rows[1][0], "the matrix is symmetric")
    return Given(rows)


def solve(g: Given, work: Work) -> None:
    a = work.let_matrix("A", g.matrix)
    is_wide = len(g.matrix[0]) > 2
    gram = work.step("gram", "G", a @ a.T if is_wide else a.T @ a)
    t = work.step("trace", "t", trace(gram))
    d = work.step("gram_determinant", "d", determinant(gram))
    gap = work.step("gap", "s", sqrt(t**2 - 4 * d))
    eigenvalues = work.steps("gram_eigenvalues", r"\lambda_#", [(t + gap) / 2, (t - gap) / 2])
    roots = eigenvalues if work.slip("no-root") else map(sqrt, eigenvalues)
    first, second = work.steps("singular_values", r"\sigma_#", roots)
    is_moderate = d.value != 0 and 1.2 < float(first) / float(second) < 12
    work.require(is_moderate, "the matrix is nearly singular or a rotation")
    work.ask("singular_values", first, second, points=3)

    if gap.value:
        kept = work.unless_slip(eigenvalues[0], kept_smaller=eigenvalues[1])
        direction = lowest_terms(eigenvector(gram, kept, first_positive=False))
        if is_wide:
            direction = a.T @ work.step("first_left_direction", "u", direction)
        residual = work.step("residual", "R", a - _best_fit(work, a, direction))
        if a.cells.size <= 6:  # a longer sum under the root is wider than the page
            work.check("residual_frobenius", r"\lVert R \rVert_F", norm(residual), equals=second)
    errors = [work.step("relative_error", "e", second / sqrt(first**2 + second**2))]
    if d.value:
        ratio = second / first if work.slip("ratio-inverted") else first / second
        errors.append(work.step("condition_number", r"\kappa", ratio))
    work.ask("error", errors, points=2)

    if not d.value:
        inverse = a.T / t
    elif len(a) == len(g.matrix[0]):
        inverse = adjugate(a) / work.step("determinant", r"\det A", determinant(a))
    else:
        undone = work.step("gram_inverse", "G^{-1}", adjugate(gram) / d, fraction=True)
        inverse = a.T @ undone if is_wide else undone @ a.T
    work.ask("pseudo_inverse", work.step("pseudo_inverse", "A^+", inverse, fraction=True), points=2)
    work.check(
        "frobenius_squared",
        r"\sigma_1^2 + \sigma_2^2",
        first**2 + second**2,
        equals=squared_norm(a),
    )


def _best_fit(work: Work, a: Matrix, direction: Matrix) -> Matrix:
    v = work.step("first_right_direction", "v", direction)
    image = work.step("matrix_times_direction", "w", a @ v)
    length = work.step("direction_length", r"\lVert v \rVert^2", squared_norm(v))
    scale = work.unless_slip(length, not_normalised=num(1))
    fit = work.step("rank_one", "A_1", (image @ v.T) / scale)
    work.ask("rank_one", fit, points=3)
    return fit
