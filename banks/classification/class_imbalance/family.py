from mlgen.author import Draw, Fraction, Givens, PositiveCount, Work, maximum

# For each story, the costs of a false alarm and of a miss: lowest, highest and step.
COSTS = {
    "fraud": ((5, 25, 5), (100, 400, 20)),
    "turbines": ((200, 800, 50), (4000, 15000, 500)),
    "churn": ((10, 40, 5), (150, 600, 25)),
}


class Given(Givens, frozen=True):
    """`true_positive_rate` is the share of positives in use; by default, that of the counts."""

    negatives: PositiveCount
    positives: PositiveCount
    false_positive_cost: Fraction = Fraction(1)
    false_negative_cost: Fraction = Fraction(1)
    model_probability: Fraction = Fraction(1, 2)
    training_positive_rate: Fraction = Fraction(1, 2)
    true_positive_rate: Fraction | None = None

    def validate(self) -> None:
        self.need_non_negative("false_positive_cost", "false_negative_cost")
        has_cost = self.false_positive_cost + self.false_negative_cost > 0
        self.need("false_negative_cost", has_cost, "be above 0 if a false positive costs nothing")
        self.need_probability("model_probability", "training_positive_rate", "true_positive_rate")


def draw(random: Draw) -> Given:
    cases = random.choice((2000, 4000, 5000, 10_000))
    positives = cases * random.integer(10, 60, 5) // 1000
    alarm, miss = (random.decimal(*span) for span in COSTS[random.story])
    return Given(
        negatives=cases - positives,
        positives=positives,
        false_positive_cost=alarm,
        false_negative_cost=miss,
        model_probability=random.decimal("0.3", "0.85", "0.05"),
        training_positive_rate=random.among("0.5", "0.5", "0.4", "0.25", "0.2"),
    )


def solve(g: Given, work: Work) -> None:
    counts = work.let("n_0", g.negatives), work.let("n_1", g.positives)
    n = work.step("cases", "n", counts[0] + counts[1])
    accuracy = work.step("majority_accuracy", "A", maximum(*counts) / n)
    found = work.let(r"\mathrm{TP}", g.positives if g.positives > g.negatives else 0)
    work.step("majority_recall", r"\text{recall}", found / counts[1])
    work.ask("baseline", accuracy, points=1)

    weights = [n / (each if work.slip("weights-not-halved") else 2 * each) for each in counts]
    work.ask("weights", work.steps("balanced_weights", "w_#", weights, at=range(2)), points=2)

    alarm = work.let(r"C_{\text{FP}}", g.false_positive_cost)
    miss = work.let(r"C_{\text{FN}}", g.false_negative_cost)
    share = (miss if work.slip("costs-swapped") else alarm) / (alarm + miss)
    threshold = work.step("threshold", "t", share)
    work.ask("threshold", threshold, points=2)

    q, trained = work.let("q", g.model_probability), work.let("s", g.training_positive_rate)
    stated = g.true_positive_rate
    real = work.step("real_rate", "r", work.let("r", stated) if stated else counts[1] / n)
    odds = work.step("model_odds", "o", q / (1 - q))
    factor = work.step("odds_factor", "f", real * (1 - trained) / ((1 - real) * trained))
    odds = work.step("corrected_odds", "o'", odds * factor)
    probability = q * real / trained if work.slip("scaled-probability") else odds / (1 + odds)
    p = work.step("corrected_probability", "p", q if work.slip("uncorrected") else probability)
    work.require(p.value != threshold.value, "both decisions cost the same")
    work.ask("correction", p, work.compare("above_cost_threshold", p, ">", threshold), points=4)
