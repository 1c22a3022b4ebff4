from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, total

# The least and greatest true value.
TRUTHS = {"journeys": (25, 60), "yields": (30, 70), "strength": (28, 55)}


class Given(Givens, frozen=True):
    """`predictions` has a row for each model, and in it an entry for each training set."""

    true_value: Fraction
    noise_deviation: Fraction
    predictions: list[list[Fraction]]

    def validate(self) -> None:
        self.need_non_negative("noise_deviation")
        self.need_length("predictions", 1, 6)
        fits = len(self.predictions[0])
        self.need("predictions", 1 <= fits <= 50, "have 1 to 50 numbers in each row")
        self.need_shape("predictions", len(self.predictions), fits)


def draw(random: Draw) -> Given:
    truth = random.integer(*TRUTHS[random.story])

    def fits(bias: int, reach: int) -> list[Fraction]:
        # Deviations that add up to 0 keep the mean whole.
        deviations = [share - reach for share in random.split(5 * reach, 5, least=0)]
        random.require(0 < max(deviations) <= 2 * reach, "a fit is far from the others")
        return [Fraction(truth + bias + each) for each in deviations]

    steady = fits(random.sign() * random.integer(3, 5), 2)
    flexible = fits(random.sign() * random.integer(1, 2), 4)
    return Given(Fraction(truth), random.among("1.5", 2, 3, 4), random.shuffled([steady, flexible]))


def solve(g: Given, work: Work) -> None:
    truth, sigma = work.let("f", g.true_value), work.let(r"\sigma", g.noise_deviation)
    rows = [
        work.let_each(f"p_{{{model},#}}", row) for model, row in enumerate(g.predictions, start=1)
    ]
    fits = work.let("n", len(rows[0]))

    def spread(row: list[Num], centre: Num) -> Num:
        return total(((p - centre) ** 2 for p in row), over="i")

    means = work.steps("means", r"\bar p_#", [total(row, over="i") / fits for row in rows])
    offsets = [mean - truth for mean in means]
    squares = [abs(b) if work.slip("bias-not-squared") else b**2 for b in offsets]
    biases = work.steps("squared_biases", "b_#^2", squares)
    work.ask("bias", biases, points=2)

    centres = [truth] * len(rows) if work.slip("spread-about-truth") else means
    divisor = fits - 1 if work.slip("sample-variance") else fits
    spreads = [spread(row, centre) / divisor for row, centre in zip(rows, centres, strict=True)]
    variances = work.steps("variances", "V_#", spreads)
    work.figure("fits", lambda: _plot(g))
    work.ask("variance", variances, points=3)

    noise = work.step("noise", "N", sigma if work.slip("noise-not-squared") else sigma**2)
    reducible = [b + v for b, v in zip(biases, variances, strict=True)]
    sums = reducible if work.slip("noise-left-out") else [each + noise for each in reducible]
    errors = work.steps("errors", "E_#", sums)
    work.ask("error", errors, points=2)

    least = work.step("least_error", r"E_{\min}", noise)
    verdicts = []
    if len(rows) == 2:
        trade = (biases[0].value - biases[1].value) * (variances[0].value - variances[1].value)
        work.require(trade < 0 and errors[0].value != errors[1].value, "there is no trade to weigh")
        verdicts.append(work.compare("first_is_better", errors[0], "<", errors[1]))
    work.ask("limit", verdicts, least, points=2)
    work.check("directly", "E_1", spread(rows[0], truth) / fits + noise, equals=errors[0])


def _plot(g: Given) -> Plot:
    models = range(1, len(g.predictions) + 1)
    plot = Plot((0.5, len(models) + 0.5), x_ticks=models, x_tick_labels=[*map(str, models)])
    for model, row in enumerate(g.predictions, start=1):
        across = [model + 0.5 * ((i + 0.5) / len(row) - 0.5) for i in range(len(row))]
        plot.points(across, row, "circle", "fit" if model == 1 else "")
        mean = sum(row) / len(row)
        plot.line([model - 0.3, model + 0.3], [mean, mean], legend="mean" if model == 1 else "")
    return plot.level(g.true_value, legend="truth")
