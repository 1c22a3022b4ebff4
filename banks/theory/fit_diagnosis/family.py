from typing import Literal

from mlgen.author import Draw, Fraction, Givens, Plot, PositiveCount, Work

Remedy = Literal["larger", "features", "weaker", "smaller", "data", "stronger"]
AGAINST_UNDERFITTING: tuple[Remedy, ...] = ("larger", "features", "weaker")
AGAINST_OVERFITTING: tuple[Remedy, ...] = ("smaller", "data", "stronger")


class Given(Givens, frozen=True):
    """Errors are percentages. The forecast needs a last size that is twice the one before."""

    sizes: list[PositiveCount]
    training_errors: list[Fraction]
    validation_errors: list[Fraction]
    best_error: Fraction
    target: Fraction
    remedies: list[Remedy]

    def validate(self) -> None:
        self.need_length("sizes", 1, 12)
        self.need("sizes", self.sizes == sorted(set(self.sizes)), "grow each time")
        self.need_same_length("sizes", "training_errors", "validation_errors")
        self.need_non_negative("best_error", "target")
        self.need("target", self.target <= 100, "be at most 100")
        self.need("best_error", self.best_error <= self.validation_errors[-1], "not be beaten")
        self.need_between("training_errors", 0, 100)
        self.need_between("validation_errors", 0, 100)
        self.need_length("remedies", 1, 6)
        self.need_distinct("remedies")


def draw(random: Draw) -> Given:
    # The best error ranges widely, so that a high training error need not mean underfitting.
    underfits, best = random.chance(0.5), random.decimal(1, 18, "0.5")
    excess = random.decimal(4, 9, "0.1") if underfits else random.decimal("1.5", 4, "0.1")
    ratio = random.among("0.5", "0.6") if underfits else random.among("0.75", "0.8")
    # A multiple of this leaves one decimal place in the last gap.
    unit = Fraction(ratio.denominator, 10)
    before = random.decimal(3, 6, unit) if underfits else random.decimal(6, 11, unit)
    gaps, training = [before, before * ratio], [best + excess]
    for _ in range(3):
        fall = gaps[0] - gaps[1] + random.decimal("0.2", "0.8", "0.1")
        gaps.insert(0, gaps[0] + fall)
    for rise in (1, 2, 3, 5):
        training.insert(0, training[0] - Fraction(random.integer(rise, rise + 1), 10))
    validation = [error + gap for error, gap in zip(training, gaps, strict=True)]
    target = round(training[-1] + gaps[-1] * ratio**2 + random.decimal("-1.5", "1.5", "0.5"))
    random.require(best < target < validation[-1], "the target needs no working")
    # One of each opposed pair, so that no answer follows from another.
    opposed = zip(AGAINST_UNDERFITTING, AGAINST_OVERFITTING, strict=True)
    remedies = random.shuffled(random.choice(pair) for pair in opposed)
    first = random.choice((250, 500, 1000, 2000))
    sizes = [first * 2**i for i in range(5)]
    return Given(sizes, training, validation, best, Fraction(target), remedies)


def solve(g: Given, work: Work) -> None:
    work.figure("curves", lambda: _curves(g), on_paper=True)
    training, validation = (
        work.let("T", g.training_errors[-1]),
        work.let("V", g.validation_errors[-1]),
    )
    best = work.let("E^*", g.best_error)

    above = work.unless_slip(training, bias_from_validation=validation)
    excess = work.step("avoidable_bias", "A", work.unless_slip(above - best, best_ignored=above))
    gap = work.step("gap", "G", validation - training)
    work.ask("gaps", excess, gap, points=2)

    if g.training_errors[-1] - g.best_error != g.validation_errors[-1] - g.training_errors[-1]:
        problem = "underfitting" if (excess > gap) != work.slip("names-swapped") else "overfitting"
        diagnosis = work.decide("diagnosis", problem, ("underfitting", "overfitting"))
        work.ask("diagnosis", diagnosis, points=1)

        useful = AGAINST_UNDERFITTING if diagnosis.value == "underfitting" else AGAINST_OVERFITTING
        verdicts = [work.decide("remedy_fits", each in useful, symbol="#") for each in g.remedies]
        work.ask("remedies", verdicts, points=3)
    else:
        work.leave_out("diagnosis", "tie")
        work.leave_out("remedies", "tie")

    if _can_forecast(g):
        earlier = work.let("V'", g.validation_errors[-2]) - work.let("T'", g.training_errors[-2])
        ratio = work.step("ratio", "r", gap / work.step("earlier_gap", "G'", earlier))
        left = work.unless_slip(ratio**2, four_doublings=ratio**4)
        shrunk = work.unless_slip(training + left * gap, whole_error_shrunk=left * validation)
        forecast = work.step("forecast", r"\hat V", shrunk)
        work.require(abs(float(forecast) - g.target) > 0.1, "the forecast is too near the target")
        work.ask(
            "forecast", forecast, work.compare("meets_target", forecast, "<=", g.target), points=3
        )
    else:
        work.leave_out("forecast", "no-trend")
    work.check("all_sources", "V", best + excess + gap, equals=validation)


def _can_forecast(g: Given) -> bool:
    """Whether the last size doubled the data, and neither widened a gap nor took it below 0."""
    if len(g.sizes) == 1 or g.sizes[-1] != 2 * g.sizes[-2]:
        return False
    earlier, last = (g.validation_errors[i] - g.training_errors[i] for i in (-2, -1))
    return earlier > 0 and 0 <= last <= earlier


def _curves(g: Given) -> Plot:
    places = range(len(g.sizes))
    height = (0, max(*g.validation_errors, *g.training_errors) * Fraction(11, 10) or 1)
    return (
        Plot((-0.3, len(places) - 0.7), height, places, [str(size) for size in g.sizes])
        .line(places, g.validation_errors)
        .points(places, g.validation_errors, "dot", "validation")
        .line(places, g.training_errors)
        .points(places, g.training_errors, "circle", "training")
        .level(g.best_error, legend="best")
    )
