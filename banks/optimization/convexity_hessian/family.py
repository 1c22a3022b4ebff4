from itertools import product

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Work,
    determinant,
    matrix,
    maximum,
    sqrt,
    trace,
)

KINDS = ("positive", "negative", "indefinite", "singular")
# Hessians (p, c; c, q) of the quadratic part whose eigenvalues are whole, and not 0.
HESSIANS = [
    (q + sign * difference, c, q)
    for difference, c in ((0, 1), (0, 2), (0, 3), (0, 4), (3, 2), (6, 4), (8, 3), (5, 6))
    for sign, q in product((-1, 1) if difference else (1,), range(1, 11))
    if -6 <= q + sign * difference <= 12 and q * (q + sign * difference) not in (0, c**2)
]


class Given(Givens, frozen=True):
    """The loss is quartic w1^4 + squares[0] w1^2 + cross w1 w2 + squares[1] w2^2 + linear w2."""

    quartic: Fraction
    squares: list[Fraction]
    cross: Fraction
    linear: Fraction
    point: list[Fraction]
    # The least eigenvalue that the penalised loss may have.
    least_curvature: Fraction

    def validate(self) -> None:
        self.need_non_negative("quartic", "least_curvature")
        self.need_length("squares", 2, 2)
        self.need_length("point", 2, 2)


def draw(random: Draw) -> Given:
    quartic = random.among("0.25", "0.5", 1)
    point = [random.sign() * random.integer(1, 2 if quartic < 1 else 1), random.integer(-3, 3)]
    rise = int(12 * quartic * point[0] ** 2)
    # Convex; curved upwards at the point, though not convex; or a saddle's shape at the point.
    wanted = (True, True) if random.chance(0.45) else (False, random.chance(0.4))
    fitting = [(p, c, q) for p, c, q in HESSIANS if (p * q > c**2, (p + rise) * q > c**2) == wanted]
    random.require(bool(fitting), "no Hessian has this shape")
    p, c, q = random.choice(fitting)
    return Given(
        quartic=quartic,
        squares=[Fraction(p, 2), Fraction(q, 2)],
        cross=Fraction(random.sign() * c),
        linear=Fraction(random.sign() * random.integer(1, 5)),
        point=list(map(Fraction, point)),
        least_curvature=Fraction(random.integer(4, 10)),
    )


def solve(g: Given, work: Work) -> None:
    k, c = work.let("k", g.quartic), work.let("c", g.cross)
    a, b = work.let("a", g.squares[0]), work.let("b", g.squares[1])
    first, second = (a, b) if work.slip("squares-not-doubled") else (2 * a, 2 * b)
    mixed = c / 2 if work.slip("cross-halved") else c

    work.derive("slopes", r"\partial L / \partial w_1 = 4 k w_1^3 + 2 a w_1 + c w_2")
    work.derive("slopes", r"\partial L / \partial w_2 = c w_1 + 2 b w_2 + d")
    corner = 12 * k * work.let("w_1", g.point[0]) ** 2 + first
    hessian = work.step("hessian", "H", matrix([[corner, mixed], [mixed, second]]))
    work.ask("hessian", hessian, points=2)

    volume = work.step("determinant", r"\det H", determinant(hessian))
    work.require(volume.value != 0, "the Hessian is singular")
    work.ask("kind", volume, work.decide("kind", _kind(volume, hessian[0, 0]), KINDS), points=2)

    flattest = work.step("flattest", "H_0", matrix([[first, mixed], [mixed, second]]))
    middle = work.step("middle", "m", trace(flattest) / 2)
    reach = work.step("reach", "r", sqrt(middle**2 - determinant(flattest)))
    low, high = work.steps("eigenvalues", r"\lambda_#", [middle - reach, middle + reach])
    work.ask("eigenvalues", low, high, points=2)

    judged = low
    if work.slip("diagonal-only"):
        judged = min(flattest[0, 0], flattest[1, 1], key=float)
    work.ask("convex", work.compare("is_convex", judged, ">=", 0), points=1)

    shortfall = work.let(r"\mu", g.least_curvature) - low
    work.require(shortfall.value > 0, "no penalty is needed")
    needed = shortfall if work.slip("penalty-not-doubled") else shortfall / 2
    penalty = work.step("penalty", r"\alpha", needed if needed.value > 0 else maximum(0, needed))
    work.ask("penalty", penalty, points=2)
    work.check("eigenvalue_product", r"\det H_0", low * high, equals=determinant(flattest))


def _kind(volume: Num, corner: Num) -> str:
    if volume > 0:
        return "positive" if corner > 0 else "negative"
    return "indefinite" if volume < 0 else "singular"
