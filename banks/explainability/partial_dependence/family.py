from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, either, num, product, total

ROWS = 4
# For each story: the range of the intercept, the sign of x1's own effect, and that of x2's.
_STORIES = {"orchard": (60, 90, 1, -1), "emails": (40, 90, 1, -1), "pressure": (140, 160, -1, 1)}


class Given(Givens, frozen=True):
    """The model's terms are 1, x1, x2, x1 x2 and x2^2. By default it is 2 x1 + x1 x2."""

    x2_values: list[Fraction]
    x1_grid: list[Fraction]
    intercept: Fraction = Fraction(0)
    x1_coefficient: Fraction = Fraction(2)
    x2_coefficient: Fraction = Fraction(0)
    interaction: Fraction = Fraction(1)
    x2_squared_coefficient: Fraction = Fraction(0)

    def validate(self) -> None:
        self.need_length("x2_values", 1, 20)
        self.need_length("x1_grid", 2, 10)
        self.need("x1_grid", self.x1_grid == sorted(set(self.x1_grid)), "be in increasing order")


def draw(random: Draw) -> Given:
    low, high, x1_sign, x2_sign = _STORIES[random.story]
    # The effect of x1 fades as x2 grows, and changes sign at `turn`.
    fade, turn = random.among("0.5", 1), random.integer(2, 8)
    x2_values = random.sample([x2 for x2 in range(7) if x2 != turn], ROWS)
    random.require(sum(x2_values) != ROWS * turn, "the partial dependence is flat")
    start = random.integer(1, 2)
    return Given(
        x2_values=[Fraction(x2) for x2 in x2_values],
        x1_grid=[Fraction(start), Fraction(start + random.integer(2, 3))],
        intercept=Fraction(random.integer(low, high)),
        x1_coefficient=x1_sign * fade * turn,
        interaction=-x1_sign * fade,
        x2_squared_coefficient=x2_sign * Fraction(1, 2),
    )


def solve(g: Given, work: Work) -> None:
    # One list for each grid value, with a prediction for each row.
    predictions: list[list[Num]] = [[] for _ in g.x1_grid]
    with work.table("ice_table", index="x_1, x_2"):
        for x1, at_x1 in zip(g.x1_grid, predictions, strict=True):
            for row, x2 in enumerate(g.x2_values, 1):
                work.step("rows", "i", num(row))
                point = work.step("x1", "x_1", num(x1)), work.step("x2", "x_2", num(x2))
                value = _model(g, *point)
                at_x1.append(
                    work.step("ice_values", "f(#)", value, at=f"{_plain(x1)}, {_plain(x2)}")
                )
    n = len(g.x2_values)
    means = [either(total(at_x1) / n, total(f / n for f in at_x1)) for at_x1 in predictions]
    if work.slip("model-at-mean"):
        means = [_model(g, num(x1), total(g.x2_values) / n) for x1 in g.x1_grid]
    places = [_plain(x1) for x1 in g.x1_grid]
    dependence = work.steps("partial_dependence", r"\mathrm{PD}(#)", means, at=places)
    work.ask("dependence", dependence, points=3)

    def slope_of(first: Num, last: Num) -> Num:
        run = num(g.x1_grid[-1]) - g.x1_grid[0]
        return last - first if work.slip("rise-only") else (last - first) / run

    slope = work.step("partial_dependence_slope", "s", slope_of(dependence[0], dependence[-1]))
    work.ask("slope", slope, points=1)

    rises = list(map(slope_of, predictions[0], predictions[-1]))
    if work.slip("no-interaction"):
        rises = [num(g.x1_coefficient)] * n
    slopes = work.steps("ice_slopes", "s_#", rises)
    work.ask("ice", slopes, points=2)

    opposed = work.step("opposed_rows", "k", num(sum(each * slope < 0 for each in slopes)))
    work.ask("opposed", opposed, points=1)
    work.check("mean_slope", "s", total(slopes, over="i") / work.let("n", n), equals=slope)
    work.figure("lines", lambda: _lines(g, predictions, dependence))


def _plain(value: Fraction) -> str:
    return f"{float(value):.10g}"


def _model(g: Given, x1: Num, x2: Num) -> Num:
    """Built as one would write it: no zero terms, no factors of 1 and no `+ -`."""
    terms = [
        (g.x1_coefficient, [x1]),
        (g.x2_coefficient, [x2]),
        (g.interaction, [x1, x2]),
        (g.x2_squared_coefficient, [x2**2]),
    ]
    value = num(g.intercept) if g.intercept else None
    for coefficient, factors in terms:
        if not coefficient:
            continue
        term = product(factors if abs(coefficient) == 1 else [abs(coefficient), *factors])
        if value is None:
            value = term if coefficient > 0 else -term
        else:
            value = value + term if coefficient > 0 else value - term
    return num(g.intercept) if value is None else value


def _lines(g: Given, predictions: list[list[Num]], dependence: list[Num]) -> Plot:
    plot = Plot(x_ticks=g.x1_grid)
    for row, line in enumerate(zip(*predictions, strict=True)):
        plot.line(g.x1_grid, line, "dashed", "" if row else "ice")
    return plot.line(g.x1_grid, dependence, legend="mean").points(g.x1_grid, dependence)
