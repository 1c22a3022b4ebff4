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
        self.need_between("smoothing", 0, 1)


def draw(random: Draw) -> Given:
    low, high = {"bicycles": (28, 45), "admissions": (35, 60), "energy": (45, 72)}[random.story]
    start, trend = random.integer(low, high), random.choice((-2, -1, 0, 0, 1, 2))
    values = [start + trend * t + random.decimal(-5, 5) for t in range(TRAINING + HELD_OUT)]
    random.require(values[0] != values[1], "the first update changes nothing")
    smoothing = random.among("0.2", "0.3", "0.4", "0.6", "0.7", "0.8")
    return Given(values[:TRAINING], smoothing, values[0], values[TRAINING:])


def solve(g: Given, work: Work) -> None:
    last = len(g.series)
    y = work.let_each("y_#", g.series + g.actuals)
    training, actuals = y[:last], y[last:]
    times = range(1, len(y) + 1)
    updates, later = times[1:last], times[last:]
    alpha = work.let(r"\alpha", g.smoothing)

    def updated(level: Num, value: Num) -> Num:
        gain, kept = (1 - alpha, alpha) if work.slip("weights-swapped") else (alpha, 1 - alpha)
        return gain * value + kept * level

    levels = [work.let(r"\ell_1", g.initial_level)]
    for t, value in zip(updates[:-1], training[1:-1], strict=True):
        levels.append(work.step("levels", r"\ell_#", updated(levels[-1], value), at=t))
    start, *asked = levels
    work.ask("levels", asked, points=2)

    final = work.step("final_level", rf"\ell_{{{last}}}", updated(levels[-1], training[-1]))
    ahead, level = [], final
    for value in actuals:
        ahead.append(level)
        level = work.unless_slip(final, used_held_out=updated(level, value))
    forecasts = work.steps("forecasts", r"\hat y_#", ahead, at=later)
    work.ask("forecast", forecasts[-1], points=2)

    misses = [actual - forecast for actual, forecast in zip(actuals, forecasts, strict=True)]
    errors = work.steps("errors", "e_#", misses, at=later)
    sizes = errors if work.slip("signs-kept") else map(abs, errors)
    mae = work.step("mae", r"\mathrm{MAE}", total(sizes) / len(errors))
    work.require(mae.value >= 1, "the forecast is nearly perfect")
    work.ask("mae", mae, points=2)

    changes = [abs(value - before) for before, value in pairwise(training)]
    naive = work.steps("naive_errors", "d_#", changes, at=updates)
    count = last if work.slip("divided-by-length") else last - 1
    scale = work.step("naive_mae", "Q", total(naive, over="t") / count)
    if len(set(g.series)) > 1:
        work.ask("mase", scale, work.step("mase", r"\mathrm{MASE}", mae / scale), points=3)
    else:
        work.leave_out("mase", "constant")

    surprises = total(value - level for value, level in zip(training[1:], levels, strict=True))
    moved = alpha * written(r"\sum_t (y_t - \ell_{t-1})", surprises)
    work.check("corrections", rf"\ell_{{{last}}}", start + moved, equals=final)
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
