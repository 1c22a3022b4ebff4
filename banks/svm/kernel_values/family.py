from itertools import combinations

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    PositiveCount,
    Work,
    dot,
    exp,
    num,
    product,
    sqrt,
    squared_norm,
    total,
)


class Given(Givens, frozen=True):
    """`amplitude` multiplies the polynomial kernel. Its features are asked for at degree 2 only."""

    x: list[Fraction]
    z: list[Fraction]
    degree: PositiveCount
    offset: Fraction
    rbf_gamma: Fraction
    amplitude: Fraction = Fraction(1)

    def validate(self) -> None:
        self.need_length("x", 1, 6)
        self.need_same_length("x", "z")
        self.need_between("degree", 1, 10)
        self.need_non_negative("offset")
        self.need_positive("rbf_gamma", "amplitude")


def draw(random: Draw) -> Given:
    values = {
        "emails": range(1, 7),
        "tracks": (-3, -2, -1, 1, 2, 3),
        "parts": (-4, -3, -2, -1, 1, 2, 3, 4),
    }[random.story]
    x, z = random.sample(values, 2), [random.choice(values), random.choice(values)]
    gap = (x[0] - z[0]) ** 2 + (x[1] - z[1]) ** 2
    random.require(gap > 1, "the points are too close")
    gammas = [
        g for g in map(Fraction, ("0.02", "0.05", "0.1", "0.2", "0.25", "0.5")) if g * gap <= 3
    ]
    offset = random.among(1, 2, 3, 4)
    gamma, amplitude = random.choice(gammas[-3:]), random.among(2, 3, 4)
    return Given(list(map(Fraction, x)), list(map(Fraction, z)), 2, offset, gamma, amplitude)


def solve(g: Given, work: Work) -> None:
    x, z = work.let_vector("x", g.x), work.let_vector("z", g.z)
    c = work.let("c", g.offset)

    def polynomial(inner: Num) -> Num:
        if work.slip("offset-outside"):
            return _amplified(g, work, inner**g.degree) + c
        return _amplified(g, work, (inner + c) ** g.degree)

    inner = work.step("dot_product", "s", dot(x, z))
    kernel = work.step("polynomial_kernel", "k(x, z)", polynomial(inner))
    work.ask("polynomial", kernel, points=1)

    products = []
    if g.degree == 2:
        products = _feature_map(g, work, c)
    else:
        work.leave_out("features", "other-degree")

    own = [
        work.step("own_kernels", f"k({s}, {s})", polynomial(dot(v, v)))
        for s, v in (("x", x), ("z", z))
    ]
    cross = kernel if work.slip("cross-term-once") else 2 * kernel
    work.ask("distance", work.step("feature_distance", "D", total(own) - cross), points=2)

    gap = work.step("squared_distance", "r^2", squared_norm(x - z))
    spread = sqrt(gap) if work.slip("distance-not-squared") else gap
    rbf = work.step(
        "rbf_kernel", r"k_{\text{RBF}}(x, z)", exp(-work.let(r"\gamma", g.rbf_gamma) * spread)
    )
    work.ask("rbf", rbf, points=2)

    if products:
        work.check("inner_product", r"\phi(x) \cdot \phi(z)", total(products), equals=kernel)


def _amplified(g: Given, work: Work, value: Num) -> Num:
    return value if g.amplitude == 1 else work.let("A", g.amplitude) * value


def _feature_map(g: Given, work: Work, c: Num) -> list[Num]:
    """Asks for the features of x. Returns the terms of the expanded kernel, one for each."""
    x, z = (dict(enumerate(point, 1)) for point in (g.x, g.z))
    # Each term's coefficient, its monomial, and the coordinates that this multiplies.
    terms: list[tuple[Num, str, tuple[int, ...]]] = [(c**2, "1", ())]
    terms += [(2 * c, f"x_{i}", (i,)) for i in x] + [(num(1), f"x_{i}^2", (i, i)) for i in x]
    terms += [(num(2), f"x_{i} x_{j}", (i, j)) for i, j in combinations(x, 2)]

    features, products = [], []
    with work.table("feature_table", index="j"):
        for coefficient, monomial, used in terms:
            work.derive("monomials", monomial)
            square = work.step("coefficients", "a_#^2", _amplified(g, work, coefficient))
            own = work.step("monomials_x", "m_#(x)", num(product(x[i] for i in used).value))
            other = work.step("monomials_z", "m_#(z)", num(product(z[i] for i in used).value))
            scale = square if work.slip("no-root") else sqrt(square)
            features.append(work.step("features", r"\phi_#(x)", scale * own))
            products.append(work.step("feature_products", "t_#", square * own * other))
    work.ask("features", features, points=3)
    return products
