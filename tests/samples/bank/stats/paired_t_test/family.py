"""A paired t-test, with the confidence interval for the mean difference."""

from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, num, sqrt, t_critical, total

# For each story, the range of the values before, and the direction of the hoped-for change.
STORIES = {"pressure": (132, 168, -1), "typing": (35, 70, 1), "latency": (60, 98, -1)}


class Given(Givens, frozen=True):
    before: list[Fraction]
    after: list[Fraction]

    def validate(self) -> None:
        self.need_same_length("before", "after")
        changes = {after - before for before, after in zip(self.before, self.after, strict=True)}
        self.need("after", len(changes) > 1, "not differ from 'before' by a constant")


def draw(random: Draw) -> Given:
    low, high, direction = STORIES[random.story]
    size = random.integer(6, 8)
    # Whole deviations that sum to zero keep the mean and the squares tidy.
    mean = direction * random.integer(1, 6)
    deviations = [random.integer(-6, 6) for _ in range(size - 1)]
    deviations.append(-sum(deviations))
    random.require(abs(deviations[-1]) <= 7, "the last pair is an outlier")
    random.require(len(set(deviations)) >= 4, "the differences are too alike")
    before = [random.decimal(low, high) for _ in range(size)]
    after = [value + mean + gap for value, gap in zip(before, deviations, strict=True)]
    return Given(before, after)


def solve(g: Given, work: Work) -> None:
    before, after = work.let_each("x_#", g.before), work.let_each("y_#", g.after)
    size = work.let("n", len(g.before))

    if work.slip("reversed"):
        before, after = after, before
    with work.table("differences"):
        changes = work.steps("change", "d_#", [y - x for x, y in zip(before, after, strict=True)])
    mean = work.step("mean", r"\bar{d}", total(changes, over="i") / size)
    work.ask("mean", mean, points=2)

    squares = work.step("squares", "S", total([(d - mean) ** 2 for d in changes], over="i"))
    variance = squares / (size if work.slip("divides-by-n") else size - 1)
    deviation = work.step("deviation", "s_d", variance if work.slip("variance") else sqrt(variance))
    work.ask("deviation", deviation, points=2)

    divisor = size if work.slip("no-square-root") else sqrt(size)
    error = work.step("error", r"\mathrm{SE}", deviation / divisor)
    t = work.step("t", "t", mean / error)
    work.ask("t", t, points=2)

    freedom = work.step("freedom", r"\nu", size if work.slip("n-for-freedom") else size - 1)
    looked_up = t_critical(freedom, Fraction("0.025"))
    critical = work.step(
        "critical", "t^*", num(Fraction("1.96")) if work.slip("normal-critical") else looked_up
    )
    rejected = work.compare("rejected", abs(t), ">", critical)
    work.ask("decision", rejected, points=2)

    margin = work.step("margin", "m", critical * error)
    lower = work.step("lower", "L", mean - margin)
    upper = work.step("upper", "U", mean + margin)
    work.figure("interval", lambda: picture(changes, mean, lower, upper))
    work.ask("interval", lower, upper, points=2)


def picture(changes: list[Num], mean: Num, lower: Num, upper: Num) -> Plot:
    pairs = range(1, len(changes) + 1)
    return (
        Plot(x_limits=(0.5, len(changes) + 0.5), x_ticks=list(pairs))
        .band([0.5, len(changes) + 0.5], [lower, lower], [upper, upper], legend="band")
        .level(mean, stroke="solid", legend="mean")
        .level(0, stroke="dashed", legend="zero")
        .points(pairs, changes)
    )
