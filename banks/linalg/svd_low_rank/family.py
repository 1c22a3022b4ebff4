from functools import cache
from itertools import product
from math import isqrt

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Work,
    adjugate,
    determinant,
    eigenvector,
    identity,
    lowest_terms,
    norm,
    null_direction,
    num,
    principal_minor_sums,
    sqrt,
    squared_norm,
    sum_of_squares,
    symmetric_eigenvalues,
    trace,
)


class Given(Givens, frozen=True):
    matrix: list[list[Fraction]]

    def validate(self) -> None:
        self.need_length("matrix", 2, 6)
        sides = len(self.matrix), len(self.matrix[0])
        fits = min(sides) in (2, 3) and max(sides) <= 6
        self.need("matrix", fits, "have 2 or 3 rows and 2 to 6 columns, or the other way round")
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
    is_wide = len(a.T) > len(a)
    gram = work.step("gram", "G", a @ a.T if is_wide else a.T @ a)
    coefficients, eigenvalues = _spectrum(work, gram)
    roots = eigenvalues if work.slip("no-root") else map(sqrt, eigenvalues)
    values = first, second, *third = work.steps("singular_values", r"\sigma_#", roots)
    *_, last = values
    rank = sum(bool(each.value) for each in coefficients)
    is_moderate = rank == len(gram) and 1.2 < float(first) / float(second) < 12
    work.require(is_moderate, "the matrix is nearly singular or a rotation")
    work.ask("singular_values", values, points=3)

    work.fact("rank", rank)
    work.fact("share", share := float(eigenvalues[0] / coefficients[0]))
    work.fact("meets_rule_of_thumb", round(share, 9) >= 0.9)
    if eigenvalues[0].value == eigenvalues[1].value:
        work.leave_out("rank_one", "tie")
    else:
        direction = _direction(work, gram, eigenvalues)
        if is_wide:
            direction = a.T @ work.step("first_left_direction", "u", direction)
        residual = work.step("residual", "R", a - _best_fit(work, a, direction))
        if a.cells.size <= 6:  # a longer sum under the root is wider than the page
            work.check("residual_frobenius", r"\lVert R \rVert_F", norm(residual), equals=second)
    dropped = sqrt(sum_of_squares([second, *third])) if third else second
    errors = [work.step("relative_error", "e", dropped / sqrt(sum_of_squares(values)))]
    if rank == len(gram):
        ratio = last / first if work.slip("ratio-inverted") else first / last
        errors.append(work.step("condition_number", r"\kappa", ratio))
    work.ask("error", errors, points=2)

    if rank == len(a) == len(a.T):
        inverse = adjugate(a) / work.step("determinant", r"\det A", determinant(a))
    elif rank == 1:
        inverse = a.T / coefficients[0]
    else:
        undone = _undone(work, gram, coefficients[:rank])
        inverse = a.T @ undone if is_wide else undone @ a.T
    work.ask("pseudo_inverse", work.step("pseudo_inverse", "A^+", inverse, fraction=True), points=2)
    squares = sum_of_squares(values)
    work.check("frobenius_squared", r"\sum_i \sigma_i^2", squares, equals=squared_norm(a))


def _spectrum(work: Work, gram: Matrix) -> tuple[list[Num], list[Num]]:
    """The characteristic equation's coefficients, from the trace on, and its roots."""
    if len(gram) == 3:
        sums = work.steps("coefficients", "c_#", principal_minor_sums(gram))
        return sums, work.steps("gram_eigenvalues", r"\lambda_#", symmetric_eigenvalues(gram))
    t = work.step("trace", "t", trace(gram))
    d = work.step("gram_determinant", "d", determinant(gram))
    gap = work.step("gap", "s", sqrt(t**2 - 4 * d))
    return [t, d], work.steps("gram_eigenvalues", r"\lambda_#", [(t + gap) / 2, (t - gap) / 2])


def _direction(work: Work, gram: Matrix, eigenvalues: list[Num]) -> Matrix:
    largest, second, *third = eigenvalues
    if third:
        return null_direction(gram - largest * work.let_matrix("I", identity(len(gram))))
    kept = work.unless_slip(largest, kept_smaller=second)
    return lowest_terms(eigenvector(gram, kept, first_positive=False))


def _undone(work: Work, gram: Matrix, coefficients: list[Num]) -> Matrix:
    """What undoes G in the directions that it does not send to zero."""
    t, *_, product = coefficients
    if len(coefficients) == len(gram):
        return work.step("gram_inverse", "G^{-1}", adjugate(gram) / product, fraction=True)
    unit = work.let_matrix("I", identity(len(gram)))
    return work.step("partial_inverse", "M", (t * unit - gram) / product, fraction=True)


def _best_fit(work: Work, a: Matrix, direction: Matrix) -> Matrix:
    v = work.step("first_right_direction", "v", direction)
    image = work.step("matrix_times_direction", "w", a @ v)
    length = work.step("direction_length", r"\lVert v \rVert^2", squared_norm(v))
    scale = work.unless_slip(length, not_normalised=num(1))
    fit = work.step("rank_one", "A_1", (image @ v.T) / scale)
    work.ask("rank_one", fit, points=3)
    return fit
