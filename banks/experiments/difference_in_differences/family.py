from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work

# For each story: the range of the outcome, and the step between its values.
SETTINGS = {"routing": (90, 150, "1"), "checkouts": (40, 80, "0.5"), "traffic": (30, 55, "0.5")}
ASSUMPTIONS = ("same-level", "no-change", "same-change", "same-ratio")


class Given(Givens, frozen=True):
    """Without the two means of an earlier period, the placebo part is left out."""

    treated_before: Fraction
    treated_after: Fraction
    control_before: Fraction
    control_after: Fraction
    treated_earlier: Fraction | None = None
    control_earlier: Fraction | None = None

    def validate(self) -> None:
        paired = (self.treated_earlier is None) == (self.control_earlier is None)
        self.need("control_earlier", paired, "be given with 'treated_earlier', or both left out")


def draw(random: Draw) -> Given:
    low, high, step = SETTINGS[random.story]

    def change(least: int, most: int) -> Fraction:
        return random.sign() * random.integer(least, most) * Fraction(step)

    control = random.decimal(low, high, step)
    treated = control + change(8, 22)
    trend, effect = change(3, 10), change(6, 18)
    earlier_trend = trend + change(0, 2)
    placebo = change(0, 1) if random.chance(0.5) else change(5, 8)
    answers = (trend, trend + effect, effect, placebo)
    random.require(len(set(map(abs, answers))) == len(answers), "two answers have one size")
    random.require(treated + trend != control + trend + effect, "the groups end level")
    return Given(
        treated_before=treated,
        treated_after=treated + trend + effect,
        control_before=control,
        control_after=control + trend,
        treated_earlier=treated - earlier_trend - placebo,
        control_earlier=control - earlier_trend,
    )


def solve(g: Given, work: Work) -> None:
    t_1, t_2 = work.let("T_1", g.treated_before), work.let("T_2", g.treated_after)
    c_1, c_2 = work.let("C_1", g.control_before), work.let("C_2", g.control_after)

    treated = work.step("treated_change", r"\Delta_T", t_2 - t_1)
    control = work.step("control_change", r"\Delta_C", c_2 - c_1)
    work.ask("changes", treated, control, points=1)

    estimate = treated if work.slip("before-and-after") else treated - control
    if work.slip("after-only"):
        estimate = t_2 - c_2
    effect = work.step("effect", r"\hat\tau", estimate)
    work.ask("effect", effect, points=2)

    untreated = c_2 if work.slip("control-level") else t_1 + control
    counterfactual = work.step("counterfactual", "T_2^*", untreated)
    work.ask("counterfactual", counterfactual, points=2)
    work.ask("assumption", work.decide("assumption", "same-change", ASSUMPTIONS), points=1)

    if g.treated_earlier is not None and g.control_earlier is not None:
        t_0, c_0 = work.let("T_0", g.treated_earlier), work.let("C_0", g.control_earlier)
        drift = t_1 - t_0 if work.slip("placebo-uncontrolled") else (t_1 - t_0) - (c_1 - c_0)
        work.ask("placebo", work.step("placebo", r"\hat\tau_0", drift), points=2)

    work.check("from_gaps", r"\hat\tau", (t_2 - c_2) - (t_1 - c_1), equals=effect)
    work.figure("trends", lambda: _trends(g, counterfactual))


def _trends(g: Given, counterfactual: Num) -> Plot:
    treated, control = (
        [mean for mean in means if mean is not None]
        for means in (
            (g.treated_earlier, g.treated_before, g.treated_after),
            (g.control_earlier, g.control_before, g.control_after),
        )
    )
    periods = range(3 - len(treated), 3)
    return (
        Plot(x_limits=(periods[0] - 0.2, 2.2), x_ticks=periods)
        .line(periods, treated)
        .line(periods, control)
        .line([1, 2], [g.treated_before, counterfactual], "dashed")
        .points(periods, treated, "dot", "treated")
        .points(periods, control, "square", "control")
        .points([2], [counterfactual], "circle", "counterfactual")
    )
