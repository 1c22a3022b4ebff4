from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    sum_of_squares,
    total,
    weighted_sum,
)

# Deviations of x whose squares add up to 10, 20 or 40, so that the slope is a short decimal.
SPREADS = [(-2, -1, 0, 1, 2), (-3, -1, 0, 1, 3), (-4, -2, 0, 2, 4), (-5, -1, 1, 2, 3)]
# For each story: the ranges of the mean of y and of the slope.
TRENDS = {"adverts": (20, 45, 1, 4), "cars": (14, 22, -2, -1), "revision": (45, 62, 2, 4)}


class Given(Givens, frozen=True):
    x: list[Fraction]
    y: list[Fraction]
    new_x: Fraction

    def validate(self) -> None:
        self.need_length("x", 2, 100)
        self.need_same_length("x", "y")
        self.need("x", len(set(self.x)) > 1, "not all be equal, or no slope is best")


def draw(random: Draw) -> Given:
    low, high, least, most = TRENDS[random.story]
    side = random.sign()
    deviations = sorted(side * each for each in random.choice(SPREADS))
    centre, level = random.decimal(1, 3) - deviations[0], random.decimal(low, high)
    slope = random.decimal(least, most, "0.25")
    rises = [round(slope * each) + random.integer(-3, 3) for each in deviations]
    # Spread the excess over the points, so that the mean of y is whole.
    shift, excess = divmod(sum(rises), len(rises))
    lowered = random.sample(range(len(rises)), excess)
    y = [level + rise - shift - (i in lowered) for i, rise in enumerate(rises)]
    random.require(len(set(y)) > 2 and min(y) > 2, "y is nearly constant, or too small")
    x = [centre + each for each in deviations]
    new_x = x[0] + random.decimal("0.5", x[-1] - x[0]) if random.chance(0.5) else x[-1] + 2
    return Given(x, y, new_x)


def solve(g: Given, work: Work) -> None:
    x, y, n = work.let_each("x_#", g.x), work.let_each("y_#", g.y), work.let("n", len(g.x))
    x_mean = work.step("x_mean", r"\bar x", total(x, over="i") / n)
    y_mean = work.step("y_mean", r"\bar y", total(y, over="i") / n)
    with work.table("deviations"):
        u = work.steps("x_deviations", "u_#", [each - x_mean for each in x])
        v = work.steps("y_deviations", "v_#", [each - y_mean for each in y])
    left, right = work.unless_slip((u, v), not_centred=(x, y))
    sxy = work.step("sxy", "S_{xy}", weighted_sum(left, right, over="i"))
    sxx = work.step("sxx", "S_{xx}", _squares(work.unless_slip(left, x_on_y=v)))
    slope = work.step("slope", "b_1", sxy / sxx)
    level = work.unless_slip(y_mean - slope * x_mean, intercept_sign=y_mean + slope * x_mean)
    intercept = work.step("intercept", "b_0", level)
    work.ask("line", slope, intercept, points=3)

    with work.table("residual_table"):
        fitted = work.steps("fitted", r"\hat y_#", [intercept + slope * each for each in x])
        errors = work.steps("residuals", "e_#", [a - b for a, b in zip(y, fitted, strict=True)])
    squares = _squares(errors) / n if work.slip("mean-square") else _squares(errors)
    rss = work.step("rss", r"\mathrm{RSS}", squares)
    work.check("balance", r"\sum_i e_i", total(errors), equals=0)
    work.figure("fit", lambda: _plot(g, fitted))
    work.ask("rss", rss, points=2)

    if len(set(g.y)) > 1:
        tss = work.step("tss", r"\mathrm{TSS}", _squares(v))
        share = rss / tss if work.slip("unexplained-share") else 1 - rss / tss
        explained = work.step("r_squared", "R^2", share)
        work.require(0.4 < explained.value < 0.99, "the fit is too poor or too good")
        work.check("from_slope", "R^2", slope * sxy / tss, equals=explained)
        work.ask("r_squared", explained, points=2)
    else:
        work.leave_out("r_squared", "constant")

    prediction = work.step("prediction", r"\hat y", intercept + slope * work.let("x", g.new_x))
    work.require(prediction.value > 0, "the prediction is impossible")
    work.ask("prediction", prediction, points=1)


def _squares(values: list[Num]) -> Num:
    return sum_of_squares(values, over="i")


def _plot(g: Given, fitted: list[Num]) -> Plot:
    plot = Plot().line(g.x, fitted, legend="line")
    for i, (x, y, on_line) in enumerate(zip(g.x, g.y, fitted, strict=True)):
        plot.line([x, x], [y, on_line], "dotted", "" if i else "residual")
    return plot.points(g.x, g.y, legend="data")
