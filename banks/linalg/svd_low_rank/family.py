from functools import cache
from itertools import product
from math import gcd, isqrt

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Work,
    adjugate,
    determinant,
    norm,
    num,
    sqrt,
    squared_norm,
    trace,
    vector,
)


class Given(Givens, frozen=True):
    matrix: list[list[Fraction]]

    def validate(self) -> None:
        self.need_shape("matrix", 2, 2)
        (a, b), (c, d) = self.matrix
        self.need("matrix", a * d != b * c, "be invertible, or it has no finite condition number")
        distinct = a * a + c * c != b * b + d * d or a * b + c * d != 0
        self.need("matrix", distinct, "have distinct singular values, for one best rank-1 fit")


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
    gram = work.step("gram", "G", a.T @ a)
    t, d = (
        work.step("trace", "t", trace(gram)),
        work.step("gram_determinant", "d", determinant(gram)),
    )
    gap = work.step("gap", "s", sqrt(t**2 - 4 * d))
    eigenvalues = work.steps("gram_eigenvalues", r"\lambda_#", [(t + gap) / 2, (t - gap) / 2])
    roots = eigenvalues if work.slip("no-root") else map(sqrt, eigenvalues)
    first, second = work.steps("singular_values", r"\sigma_#", roots)
    work.require(
        1.2 < float(first) / float(second) < 12, "the matrix is nearly singular or a rotation"
    )
    work.ask("singular_values", first, second, points=3)

    kept = eigenvalues[1] if work.slip("kept-smaller") else eigenvalues[0]
    v = work.step("first_right_direction", "v", _eigenvector(gram, kept))
    image = work.step("matrix_times_direction", "w", a @ v)
    length = work.step("direction_length", r"\lVert v \rVert^2", squared_norm(v))
    scale = num(1) if work.slip("not-normalised") else length
    fit = work.step("rank_one", "A_1", (image @ v.T) / scale)
    work.ask("rank_one", fit, points=3)

    residual = work.step("residual", "R", a - fit)
    work.check("residual_frobenius", r"\lVert R \rVert_F", norm(residual), equals=second)
    error = work.step("relative_error", "e", second / sqrt(first**2 + second**2))
    ratio = second / first if work.slip("ratio-inverted") else first / second
    work.ask("error", error, work.step("condition_number", r"\kappa", ratio), points=2)

    size = work.step("determinant", r"\det A", determinant(a))
    inverse = work.step("pseudo_inverse", "A^+", adjugate(a) / size, fraction=True)
    work.ask("pseudo_inverse", inverse, points=2)
    work.check(
        "frobenius_squared",
        r"\sigma_1^2 + \sigma_2^2",
        first**2 + second**2,
        equals=squared_norm(a),
    )


def _eigenvector(gram: Matrix, eigenvalue: Num) -> Matrix:
    """From the first row of G - lambda I, in lowest terms where it is whole."""
    if not gram[0, 1].value:
        return vector([1, 0] if gram[0, 0].value == eigenvalue.value else [0, 1])
    direction = vector([gram[0, 1], eigenvalue - gram[0, 0]])
    x, y = direction.value
    common = gcd(int(x), int(y)) if x == int(x) and y == int(y) else 1
    return direction / common if common > 1 else direction
