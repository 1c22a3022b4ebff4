from mlgen.author import Count, Draw, Fraction, Givens, Num, Work, in_any_order


class Given(Givens, frozen=True):
    """The rival is a second model, to be compared with this one by F-beta."""

    true_positives: Count
    false_positives: Count
    false_negatives: Count
    true_negatives: Count
    beta: Fraction = Fraction(2)
    rival_precision: Fraction = Fraction("0.5")
    rival_recall: Fraction = Fraction("0.8")

    def validate(self) -> None:
        positives = self.true_positives + self.false_negatives
        self.need("true_positives", positives > 0, "be above 0 when 'false_negatives' is 0")
        self.need_positive("beta")
        rated = bool(self.rival_precision or self.rival_recall)
        self.need("rival_recall", rated, "be above 0 when 'rival_precision' is 0")
        self.need_probability("rival_precision", "rival_recall", strictly=False)


def draw(random: Draw) -> Given:
    beta = random.among("0.5", "0.25") if random.story == "spam" else random.among(2, 3)
    weight = float(max(beta, 1 / beta) ** 2)
    # The rival is ahead either on the favoured measure or on the sum of the two, never on both,
    # and wins half the time either way. So only the score can settle it.
    side, outcome = random.sign(), random.sign()
    while True:
        found, alarms, missed = _counts(random)
        precision, recall = found / (found + alarms), found / (found + missed)
        favoured, other = (recall, precision) if beta > 1 else (precision, recall)
        percents = [round(100 * favoured) + side * random.integer(1, 6), random.integer(30, 95, 5)]
        first, second = (each / 100 for each in percents)
        gain = (weight / favoured + 1 / other) / (weight / first + 1 / second) - 1
        trades_off = side * (favoured + other - first - second) > 0.02
        is_plain = abs(precision - recall) >= 0.08 and max(percents) < 100
        if trades_off and is_plain and 0.01 < outcome * gain < 0.08:
            break
    rival = [Fraction(each, 100) for each in (percents[::-1] if beta > 1 else percents)]
    cleared = random.choice((250, 400, 500)) - found - missed - alarms
    return Given(found, alarms, missed, cleared, beta, rival[0], rival[1])


def _counts(random: Draw) -> tuple[int, int, int]:
    positives = random.integer(30, 80, 5)
    found = random.integer(positives // 2, positives * 17 // 20)
    # Unequal numbers of the two errors keep precision and recall, and so the F-scores, apart.
    missed = positives - found
    fewer = random.chance(0.5)
    alarms = random.integer(2, missed // 2) if fewer else random.integer(missed + 8, missed + 25)
    return found, alarms, missed


def solve(g: Given, work: Work) -> None:
    tp, fp = work.let(r"\mathrm{TP}", g.true_positives), work.let(r"\mathrm{FP}", g.false_positives)
    fn, tn = work.let(r"\mathrm{FN}", g.false_negatives), work.let(r"\mathrm{TN}", g.true_negatives)
    n = work.step("items", "n", tp + fp + fn + tn)
    accuracy = work.step("accuracy", "A", (tp + tn) / n)
    work.step("baseline", "A_0", (fp + tn) / n)
    work.ask("accuracy", accuracy, points=1)

    alarms, misses = (fn, fp) if work.slip("errors-swapped") else (fp, fn)
    predicts_positives = g.true_positives + g.false_positives > 0
    found = [work.step("precision", "P", tp / (tp + alarms))] if predicts_positives else []
    found.append(work.step("recall", "R", tp / (tp + misses)))
    work.ask("rates", found, points=2)

    # With no true positive, only the counts define an F score.
    mean = 2 * tp / (2 * tp + fn + fp)
    if g.true_positives:
        p, r = found
        mean = (p + r) / 2 if work.slip("arithmetic-mean") else 2 * p * r / (p + r)
    work.ask("f1", work.step("f1", "F_1", mean), points=1)

    beta = work.let(r"\beta", g.beta)
    weight = beta if work.slip("beta-not-squared") else beta**2

    def score(precision: Num, recall: Num) -> Num:
        if work.slip("weight-reversed"):
            precision, recall = recall, precision
        return (1 + weight) * precision * recall / (weight * precision + recall)

    from_counts = (1 + weight) * tp / ((1 + weight) * tp + weight * fn + fp)
    own = work.step("f_beta", r"F_\beta", score(*found) if g.true_positives else from_counts)
    if g.true_positives:
        work.check("from_counts", r"F_\beta", from_counts, equals=own)
    work.ask("f_beta", own, points=2)

    rates = work.let("P'", g.rival_precision), work.let("R'", g.rival_recall)
    rival = work.step("rival_score", r"F_{\beta}'", in_any_order(score(*rates)))
    work.ask("rival", rival, work.compare("rival_wins", rival, ">", own), points=2)
