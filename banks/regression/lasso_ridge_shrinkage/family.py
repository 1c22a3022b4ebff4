from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, maximum, num, sqrt, written

# For each story, the size of one tick of the coefficients.
TICKS = {"sales": Fraction("0.1"), "genes": Fraction("0.05"), "baking": Fraction("0.2")}


class Given(Givens, frozen=True):
    """The design is orthonormal. `noise_sd` matters only to the priors.

    `lasso_share` makes an elastic net of the penalty that is to set every coefficient to 0.
    """

    ols_coefficients: list[Fraction]
    penalty: Fraction
    noise_sd: Fraction = Fraction(1)
    lasso_share: Fraction = Fraction(1)

    def validate(self) -> None:
        self.need_length("ols_coefficients", 1, 30)
        self.need_non_negative("penalty")
        self.need_positive("noise_sd")
        self.need("lasso_share", 0 < self.lasso_share <= 1, "be above 0 and at most 1")


def draw(random: Draw) -> Given:
    tick, threshold = TICKS[random.story], random.choice((5, 6, 8, 10, 12, 15, 20))
    dropped = random.integer(1, 2)
    sizes = random.sample(range(1, threshold), dropped)
    sizes += random.sample(range(threshold + 1, threshold + 30), 4 - dropped)
    # The largest in size is negative, so that the largest signed one is another.
    signs = [-1 if size == max(sizes) else random.sign() for size in sizes]
    coefficients = random.shuffled(s * size * tick for s, size in zip(signs, sizes, strict=True))
    random.require(min(coefficients) < 0 < max(coefficients), "the signs are all alike")
    noise = tick * random.choice((4, 6, 8, 12, 15))
    random.require(threshold * tick not in (1, noise, noise**2), "a prior's scale needs no work")
    return Given(
        coefficients, threshold * tick, noise, random.among("0.2", "0.25", "0.4", "0.5", "0.8")
    )


def solve(g: Given, work: Work) -> None:
    z, penalty = work.let_each("z_#", g.ols_coefficients), work.let(r"\lambda", g.penalty)
    with work.table("lasso_table", index="j"):
        work.steps("lasso_inputs", "z_#", z)
        lasso = work.steps("lasso", r"\beta^{L}_#", [_threshold(work, each, penalty) for each in z])
    work.fact("dropped", sum(0 < abs(each) <= g.penalty for each in g.ols_coefficients))
    work.ask("lasso", lasso, points=3)

    divisor = 1 + 2 * penalty if work.slip("half-ignored") else 1 + penalty
    ridge = work.steps("ridge", r"\beta^{R}_#", [each / divisor for each in z])
    work.figure("shrinkage", lambda: _shrinkage(g, lasso, ridge))
    work.ask("ridge", ridge, points=2)

    sizes = z if work.slip("signed-maximum") else map(abs, z)
    largest = written(r"\max_j \lvert z_j \rvert", maximum(*sizes))
    work.fact("largest_size", largest)
    if g.lasso_share != 1:
        largest /= work.let(r"\rho", g.lasso_share)
    work.ask("all_zero", work.step("all_zero_penalty", r"\lambda_{\max}", largest), points=1)

    if not g.penalty:
        work.leave_out("priors", "no-penalty")
        return
    noise = work.let(r"\sigma", g.noise_sd)
    variance = noise if work.slip("sd-for-variance") else noise**2
    scale = work.step("laplace_scale", "s", variance / penalty)
    spread = work.step("gaussian_sd", r"\tau", sqrt(variance / penalty))
    work.ask("priors", scale, spread, points=2)


def _threshold(work: Work, z: Num, penalty: Num) -> Num:
    if work.slip("hard-threshold"):
        return z if abs(z) > penalty else num(Fraction(0))
    overshoots = z.value and work.slip("past-zero")
    size = abs(z) - penalty if overshoots else maximum(abs(z) - penalty, 0)
    formula = r"\operatorname{sign}(z_j) \max(\lvert z_j \rvert - \lambda, 0)"
    return written(formula, -size if z.value < 0 else size)


def _shrinkage(g: Given, lasso: list[Num], ridge: list[Num]) -> Plot:
    edge = max(g.penalty, *map(abs, g.ols_coefficients)) * Fraction(11, 10) or Fraction(1)
    kept, shrunk = edge - g.penalty, edge / (1 + g.penalty)
    return (
        Plot()
        .line([-edge, edge], [-edge, edge], "dotted", legend="ols")
        .line([-edge, -g.penalty, g.penalty, edge], [-kept, 0, 0, kept], legend="lasso")
        .line([-edge, edge], [-shrunk, shrunk], "dashed", legend="ridge")
        .points(g.ols_coefficients, lasso)
        .points(g.ols_coefficients, ridge, "circle")
    )
