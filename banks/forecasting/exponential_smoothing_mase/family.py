from itertools import pairwise

from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, total, written

TRAINING, HELD_OUT = 5, 2


class Given(Givens, frozen=True):
    """`initial_level` is the level at time 1; `actuals` follow the series and are held out."""

    series: list[Fraction]
    smoothing: Fraction
    initial_level: Fraction
    actuals: list[Fraction]

    def validate(self) -> None:
        self.need_length("series", 3)
        self.need_length("actuals", 1)
        self.need("series", len(set(self.series)) > 1, "vary, or MASE divides by zero")
        self.need("smoothing", 0 < self.smoothing <= 1, "be above 0 and at most 1")


def draw(random: Draw) -> Given:
    low, high = {"bicycles": (28, 45), "admissions": (35, 60), "energy": (45, 72)}[random.story]
    start, trend = random.integer(low, high), random.choice((-2, 0, 0, 0, 1, 2, 3))
    values = [start + trend * t + random.decimal(-5, 5) for t in range(TRAINING + HELD_OUT)]
    random.require(values[0] != values[1], "the first update changes nothing")
    smoothing = random.among("0.2", "0.3", "0.4", "0.6", "0.7", "0.8")
    return Given(values[:TRAINING], smoothing, values[0], values[TRAINING:])


def solve(g: Given, work: Work) -> None:
    last = len(g.series)
    y = work.let_each("y_#", g.series + g.actuals)
    training, actuals = y[:last], y[last:]
    later = range(last + 1, len(y) + 1)
    alpha = work.let(r"\alpha", g.smoothing)

    def updated(level: Num, value: Num) -> Num:
        gain, kept = (1 - alpha, alpha) if work.slip("weights-swapped") else (alpha, 1 - alpha)
        return gain * value + kept * level

    levels = [work.let(r"\ell_1", g.initial_level)]
    for t, value in enumerate(training[1:-1], 2):
        levels.append(work.step("levels", r"\ell_#", updated(levels[-1], value), at=t))
    work.ask("levels", levels[1:], points=2)

    final = work.step("final_level", rf"\ell_{{{last}}}", updated(levels[-1], training[-1]))
    ahead = [final]
    for value in actuals[:-1]:
        ahead.append(updated(ahead[-1], value) if work.slip("used-held-out") else final)
    forecasts = work.steps("forecasts", r"\hat y_#", ahead, at=later)
    work.ask("forecast", forecasts[-1], points=2)

    misses = [actual - forecast for actual, forecast in zip(actuals, forecasts, strict=True)]
    errors = work.steps("errors", "e_#", misses, at=later)
    sizes = errors if work.slip("signs-kept") else map(abs, errors)
    mae = work.step("mae", r"\mathrm{MAE}", total(sizes) / len(errors))
    work.require(mae.value >= 1, "the forecast is nearly perfect")
    work.ask("mae", mae, points=2)

    changes = [abs(value - before) for before, value in pairwise(training)]
    naive = work.steps("naive_errors", "d_#", changes, at=range(2, last + 1))
    count = last if work.slip("divided-by-length") else last - 1
    scale = work.step("naive_mae", "Q", total(naive, over="t") / count)
    work.ask("mase", scale, work.step("mase", r"\mathrm{MASE}", mae / scale), points=3)

    surprises = total(value - level for value, level in zip(training[1:], levels, strict=True))
    moved = alpha * written(r"\sum_t (y_t - \ell_{t-1})", surprises)
    work.check("corrections", rf"\ell_{{{last}}}", levels[0] + moved, equals=final)
    work.figure("forecast", lambda: _forecast(g, [*levels, final]))


def _forecast(g: Given, levels: list[Num]) -> Plot:
    last = len(g.series)
    times = range(1, last + len(g.actuals) + 1)
    return (
        Plot(x_ticks=times[:: len(times) // 12 + 1])
        .line(times[:last], levels, "solid", "level")
        .line([last, times[-1]], [levels[-1]] * 2, "dashed", "forecast")
        .points(times[:last], g.series, "dot", "training")
        .points(times[last:], g.actuals, "circle", "held-out")
    )
