from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    PositiveCount,
    Work,
    ceil,
    either,
    in_any_order,
    num,
)

_VARIANCES = {"yields": (4, 16, 1), "rents": (400, 1600, 100), "journeys": (12, 60, 2)}


class Given(Givens, frozen=True):
    """Unless they are set, the new forest has half the correlation and the same tree variance."""

    tree_variance: Fraction
    correlation: Fraction
    trees: PositiveCount
    # How far above its floor the variance may stay, as a share of the floor.
    margin: Fraction = Fraction("0.05")
    new_correlation: Fraction | None = None
    new_tree_variance: Fraction | None = None

    def validate(self) -> None:
        self.need_positive("tree_variance", "new_tree_variance", "margin")
        self.need_probability("correlation", "new_correlation", strictly=False)


def draw(random: Draw) -> Given:
    low, high, unit = _VARIANCES[random.story]
    variance = random.integer(low, high, unit)
    correlation = random.decimal("0.25", "0.7", "0.05")
    return Given(
        tree_variance=Fraction(variance),
        correlation=correlation,
        trees=random.choice((8, 10, 20, 25, 40, 50)),
        margin=random.among("0.01", "0.02", "0.04", "0.05", "0.1"),
        new_correlation=correlation - random.among("0.05", "0.1", "0.15", "0.2"),
        new_tree_variance=Fraction(variance + random.integer(unit, variance // 3, unit)),
    )


def solve(g: Given, work: Work) -> None:
    spread, rho = work.let(r"\sigma^2", g.tree_variance), work.let(r"\rho", g.correlation)
    trees, margin = work.let("B", g.trees), work.let("m", g.margin)

    def forest(shared: Num, own: Num, tree: Num) -> Num:
        if work.slip("independent"):
            return tree / trees
        return shared + (tree / trees if work.slip("whole-variance-averaged") else own)

    floor = work.step("floor", r"V_\infty", (0 if work.slip("independent") else rho) * spread)
    reducible = work.step("reducible_part", "R", (1 - rho) * spread / trees)
    variance = work.step("variance", "V", forest(floor, reducible, spread))
    work.ask("variance", variance, floor, points=3)

    if g.correlation:
        limit = work.unless_slip(floor, independent=rho * spread)
        allowed = margin * (spread if work.slip("margin-of-tree") else limit)
        # A student may first find the variance allowed, and put it in the formula for V.
        allowed = either(allowed, (1 + margin) * limit - limit)
        own = spread if work.slip("whole-variance-averaged") else (1 - rho) * spread
        bound = work.step("trees_bound", "b", in_any_order(own / allowed))
        fewest = ceil(bound) if bound.value else num(1)
        work.ask("trees", work.step("trees_needed", r"B_{\min}", fewest), points=2)
    else:
        work.leave_out("trees", "no-floor")

    lower = g.correlation / 2 if g.new_correlation is None else g.new_correlation
    new_rho = work.let(r"\rho_{\text{new}}", lower)
    tree = work.let(r"\sigma_{\text{new}}^2", g.new_tree_variance or g.tree_variance)
    work.fact("is_less_alike", lower < g.correlation)
    work.fact("is_steadier", tree.value < spread.value)
    new = forest(new_rho * tree, (1 - new_rho) * tree / trees, tree)
    new_variance = work.step("new_variance", r"V_{\text{new}}", new)
    work.require(new_variance.value not in (variance.value, floor.value), "the forests tie")
    work.ask("decorrelated", new_variance, points=2)

    work.ask("catch_up", work.compare("can_catch_up", floor, "<", new_variance), points=1)
    pairs = (trees * spread + trees * (trees - 1) * rho * spread) / trees**2
    work.check("from_covariances", "V", pairs, equals=variance)
    work.figure("curve", lambda: _curve(g.trees, floor, reducible, new_variance))


def _curve(trees: int, floor: Num, reducible: Num, new_variance: Num) -> Plot:
    def variance(size: float) -> float:
        return float(floor) + float(reducible) * trees / size

    return (
        Plot()
        .curve(variance, max(trees / 4, 1), 4 * trees, legend="first")
        .level(floor, legend="floor")
        .points([trees], [variance(trees)], legend="now")
        .points([trees], [new_variance], "square", "new")
    )
