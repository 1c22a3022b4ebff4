from itertools import combinations

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Matrix,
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
    """The feature map is asked for at degree 2 only."""

    x: list[Fraction]
    z: list[Fraction]
    degree: PositiveCount
    offset: Fraction
    rbf_gamma: Fraction

    def validate(self) -> None:
        self.need_length("x", 1, 6)
        self.need_same_length("x", "z")
        self.need_between("degree", 1, 10)
        self.need_non_negative("offset")
        self.need_positive("rbf_gamma")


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
    return Given(
        list(map(Fraction, x)), list(map(Fraction, z)), 2, offset, random.choice(gammas[-3:])
    )


def solve(g: Given, work: Work) -> None:
    x, z = work.let_vector("x", g.x), work.let_vector("z", g.z)
    c = work.let("c", g.offset)

    def polynomial(inner: Num) -> Num:
        return inner**g.degree + c if work.slip("offset-outside") else (inner + c) ** g.degree

    inner = work.step("dot_product", "s", dot(x, z))
    kernel = work.step("polynomial_kernel", "k(x, z)", polynomial(inner))
    work.ask("polynomial", kernel, points=1)

    products = _feature_map(work, x, z, c) if g.degree == 2 else []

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


def _feature_map(work: Work, x: Matrix, z: Matrix, c: Num) -> list[Num]:
    """Asks for the features of x. Returns the terms of the expanded kernel, one for each."""
    axes = range(len(x))
    # Each term's coefficient, and the coordinates that its monomial multiplies.
    terms: list[tuple[Num, tuple[int, ...]]] = [(c**2, ())]
    terms += [(2 * c, (i,)) for i in axes] + [(num(1), (i, i)) for i in axes]
    terms += [(num(2), pair) for pair in combinations(axes, 2)]

    features, products = [], []
    with work.table("feature_table", index="j"):
        for coefficient, used in terms:
            powers = [f"x_{i + 1}" + "^2" * (used.count(i) - 1) for i in sorted(set(used))]
            work.derive("monomials", " ".join(powers) or "1")
            square = work.step("coefficients", "a_#^2", coefficient)
            own = work.step("monomials_x", "m_#(x)", num(product(x[i] for i in used).value))
            other = work.step("monomials_z", "m_#(z)", num(product(z[i] for i in used).value))
            scale = square if work.slip("no-root") else sqrt(square)
            features.append(work.step("features", r"\phi_#(x)", scale * own))
            products.append(work.step("feature_products", "t_#", square * own * other))
    work.ask("features", features, points=3)
    return products
