from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, num

# For each story: the range of the outcome, and the step between its values.
SETTINGS = {"routing": (90, 150, "1"), "checkouts": (40, 80, "0.5"), "traffic": (30, 55, "0.5")}
ASSUMPTIONS = ("same-level", "no-change", "same-change", "same-ratio")


class Study(Givens, frozen=True):
    """An analyst's estimate of the effect, which rests on one of the assumptions."""

    treated_before: Fraction
    treated_after: Fraction
    control_before: Fraction
    control_after: Fraction
    estimate: Fraction


def _untreated(before: Fraction, control_before: Fraction, control_after: Fraction) -> list[Num]:
    """The treated group's later mean without the treatment, under each assumption in turn."""
    t_1, c_1, c_2 = num(before), num(control_before), num(control_after)
    return [c_2, t_1, t_1 + (c_2 - c_1), t_1 * c_2 / c_1]


class Given(Givens, frozen=True):
    """Without the two means of an earlier period, the placebo part is left out.

    Without `other_study`, the assumption asked for is that of difference in differences itself.
    """

    treated_before: Fraction
    treated_after: Fraction
    control_before: Fraction
    control_after: Fraction
    treated_earlier: Fraction | None = None
    control_earlier: Fraction | None = None
    other_study: Study | None = None

    def validate(self) -> None:
        paired = (self.treated_earlier is None) == (self.control_earlier is None)
        self.need("control_earlier", paired, "be given with 'treated_earlier', or both left out")
        if s := self.other_study:
            self.need("other_study", s.control_before != 0, "have a 'control_before' other than 0")
            means = _untreated(s.treated_before, s.control_before, s.control_after)
            fitting = [mean.value for mean in means].count(s.treated_after - s.estimate)
            self.need(
                "other_study", fitting == 1, "have an 'estimate' that just one assumption gives"
            )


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
        other_study=_other_study(random),
    )


def _other_study(random: Draw) -> Study:
    treated, control = map(Fraction, random.sample(range(20, 100, 10), 2))
    later = control * random.among("0.6", "0.7", "0.8", "1.2", "1.3", "1.5")
    means = [Fraction(mean.value) for mean in _untreated(treated, control, later)]
    random.require(len(set(means)) == len(means), "two assumptions agree")
    estimate = Fraction(random.sign() * random.integer(2, 9))
    random.require(min(means) + estimate > 0, "a mean is not positive")
    return Study(treated, random.choice(means) + estimate, control, later, estimate)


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
    assumed = _assumed(g.other_study, work) if g.other_study else "same-change"
    work.ask("assumption", work.decide("assumption", assumed, ASSUMPTIONS), points=1)

    if g.treated_earlier is not None and g.control_earlier is not None:
        t_0, c_0 = work.let("T_0", g.treated_earlier), work.let("C_0", g.control_earlier)
        drift = t_1 - t_0 if work.slip("placebo-uncontrolled") else (t_1 - t_0) - (c_1 - c_0)
        placebo = work.step("placebo", r"\hat\tau_0", drift)
        work.ask("placebo", placebo, points=2)
        work.fact("is_placebo_small", (4 * abs(placebo)).value <= abs(effect).value)
    else:
        work.leave_out("placebo", "two-periods")

    work.check("from_gaps", r"\hat\tau", (t_2 - c_2) - (t_1 - c_1), equals=effect)
    work.figure("trends", lambda: _trends(g, counterfactual))


def _assumed(s: Study, work: Work) -> str:
    implied = work.step("implied_mean", "M", num(s.treated_after) - s.estimate)
    means = _untreated(s.treated_before, s.control_before, s.control_after)
    means = work.steps("untreated_means", "M_#", means)
    misses = [abs(float(mean - implied)) for mean in means]
    return ASSUMPTIONS[misses.index(min(misses))]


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
