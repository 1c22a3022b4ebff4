import itertools
from collections import defaultdict
from functools import cache
from math import isqrt

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
    Num,
    Work,
    determinant,
    matrix,
    maximum,
    principal_minor_sums,
    product,
    sqrt,
    symmetric_eigenvalues,
    trace,
)

KINDS = ("positive", "negative", "indefinite", "singular")
# Whether the loss is convex, with the sign of the determinant at the point, and how often.
SHARES = {(True, 1): 7, (True, 0): 4, (False, 1): 3, (False, 0): 2, (False, -1): 9}
OUTCOMES = [outcome for outcome, share in SHARES.items() for _ in range(share)]
Shape = tuple[Fraction, int, int, int, int]


class Given(Givens, frozen=True):
    """The loss is quartic w1^4 + squares[0] w1^2 + cross w1 w2 + squares[1] w2^2 + linear w2.

    A third weight adds squares[2] w3^2, and `other_crosses` for w1 w3 and w2 w3.
    """

    quartic: Fraction
    squares: list[Fraction]
    cross: Fraction
    linear: Fraction
    point: list[Fraction]
    # The least eigenvalue that the penalised loss may have.
    least_curvature: Fraction
    other_crosses: list[Fraction] = []

    def validate(self) -> None:
        self.need_length("squares", 2, 3)
        self.need_same_length("squares", "point")
        others = 2 if len(self.point) == 3 else 0
        self.need_length("other_crosses", others, others)


@cache
def _shapes() -> dict[tuple[bool, int], list[Shape]]:
    """By outcome: the quartic, w1, and a Hessian (p, c; c, q) at 0 with whole eigenvalues."""
    found = defaultdict(list)
    for p, c, q in itertools.product(range(-2, 13), range(1, 10), range(1, 13)):
        gap = isqrt(square := (p - q) ** 2 + 4 * c**2)
        # Near the edge of convexity, where no glance settles it.
        if p and gap**2 == square and -5 <= (p + q - gap) / 2 <= 3:
            for quarters, w in ((1, 0), (2, 0), (4, 0), (1, 1), (2, 1), (4, 1), (1, 2), (2, 2)):
                volume = (p + 3 * quarters * w**2) * q - c**2
                outcome = p * q >= c**2, (volume > 0) - (volume < 0)
                # Only a convex loss that is singular at the point needs w1 to be 0.
                if (w == 0) == (outcome == (True, 0)):
                    found[outcome].append((Fraction(quarters, 4), w, p, c, q))
    return found


def draw(random: Draw) -> Given:
    quartic, w, p, c, q = random.choice(_shapes()[random.choice(OUTCOMES)])
    return Given(
        quartic=quartic,
        squares=[Fraction(p, 2), Fraction(q, 2)],
        cross=Fraction(random.sign() * c),
        linear=Fraction(random.sign() * random.integer(1, 5)),
        point=[Fraction(random.sign() * w), random.sign() * random.decimal(1, 3)],
        least_curvature=Fraction(random.integer(4, 10)),
    )


def solve(g: Given, work: Work) -> None:
    k, rows = work.let("k", g.quartic), _quadratic_part(g, work)
    (corner, *top), *below = rows
    corner = 12 * k * work.let("w_1", g.point[0]) ** 2 + corner
    hessian = work.step("hessian", "H", matrix([[corner, *top], *below]))
    work.ask("hessian", hessian, points=2)

    volume = work.step("determinant", r"\det H", determinant(hessian))
    work.ask("kind", volume, work.decide("kind", _kind(work, hessian, volume), KINDS), points=2)

    flattest = work.step("flattest", "H_0", matrix(rows))
    values = low, *_ = work.steps("eigenvalues", r"\lambda_#", _eigenvalues(work, flattest))
    work.ask("eigenvalues", values, points=2)

    if g.quartic < 0:
        work.ask("convex", work.decide("is_convex", False), points=1)
        work.leave_out("penalty", "unbounded")
        return
    diagonal = min(flattest.cells.diagonal(), key=float)
    work.fact("diagonal_misleads", misleads := low.value < 0 <= diagonal.value)
    judged = diagonal if misleads and work.slip("diagonal-only") else low
    work.ask("convex", work.compare("is_convex", judged, ">=", 0), points=1)

    shortfall = work.let(r"\mu", g.least_curvature) - low
    needed = shortfall if work.slip("penalty-not-doubled") else shortfall / 2
    work.ask("penalty", work.step("penalty", r"\alpha", maximum(0, needed)), points=2)
    work.check("eigenvalue_product", r"\det H_0", product(values), equals=determinant(flattest))


def _quadratic_part(g: Given, work: Work) -> list[list[Num]]:
    """The rows of the Hessian at the origin."""
    squares = [work.let(*each) for each in zip("abp", g.squares, strict=False)]
    crosses = [work.let(*each) for each in zip("cqs", [g.cross, *g.other_crosses], strict=False)]
    a, b, *third = squares if work.slip("squares-not-doubled") else [2 * each for each in squares]
    c, *others = [each / 2 for each in crosses] if work.slip("cross-halved") else crosses
    slopes = [("4 k w_1^3 + 2 a w_1 + c w_2", " + q w_3"), ("c w_1 + 2 b w_2 + d", " + s w_3")]
    for name, (usual, more) in zip(("w_1", "w_2"), slopes, strict=True):
        work.derive("slopes", rf"\partial L / \partial {name} = {usual}{more if third else ''}")
    if not third:
        return [[a, c], [c, b]]
    work.derive("slopes", r"\partial L / \partial w_3 = q w_1 + s w_2 + 2 p w_3")
    q, s = others
    return [[a, c, q], [c, b, s], [q, s, *third]]


def _kind(work: Work, hessian: Matrix, volume: Num) -> str:
    """By Sylvester's criterion."""
    minors = [hessian[0, 0], volume]
    if len(hessian) == 3:
        first, mixed, _, _, second, *_ = hessian
        minors.insert(1, work.step("leading_minor", "D_2", first * second - mixed**2))
    if volume == 0:
        return "singular"
    if all(minor > 0 for minor in minors):
        return "positive"
    alternates = all((-1) ** size * minor > 0 for size, minor in enumerate(minors, 1))
    return "negative" if alternates else "indefinite"


def _eigenvalues(work: Work, flattest: Matrix) -> list[Num] | list[Fraction | float]:
    """Smallest first."""
    if len(flattest) == 3:
        work.steps("coefficients", "c_#", principal_minor_sums(flattest))
        return sorted(symmetric_eigenvalues(flattest))
    middle = work.step("middle", "m", trace(flattest) / 2)
    reach = work.step("reach", "r", sqrt(middle**2 - determinant(flattest)))
    return [middle - reach, middle + reach]
