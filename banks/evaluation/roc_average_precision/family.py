from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, num, total

_UNIT_RANGE = (-0.05, 1.05)


class Given(Givens, frozen=True):
    """Labels are 1 or 0. In use, negatives are `negative_factor` times as numerous."""

    scores: list[Fraction]
    labels: list[int]
    threshold: Fraction
    negative_factor: Fraction = Fraction(10)

    def validate(self) -> None:
        self.need_length("scores", 2, 100)
        self.need_same_length("scores", "labels")
        self.need("labels", set(self.labels) == {0, 1}, "each be 1 or 0, and include both")
        self.need_positive("negative_factor")


def draw(random: Draw) -> Given:
    # Four of one class and five of the other make twenty pairs.
    classes = [1] * 4 + [0] * 4 + [random.integer(0, 1)]
    labels = sorted(classes, key=lambda y: random.normal(-9 * y, 10))
    scores = [Fraction(each, 20) for each in sorted(random.sample(range(1, 20), 9), reverse=True)]
    cut = random.integer(3, 6)
    random.require(len(set(labels[:cut])) == 2, "one class alone is flagged")
    order = random.shuffled(range(9))
    factor = random.among(4, 5, 10, 20)
    return Given([scores[i] for i in order], [labels[i] for i in order], scores[cut - 1], factor)


def solve(g: Given, work: Work) -> None:
    ranked = sorted(zip(g.scores, g.labels, strict=True), reverse=True)
    positives, negatives = ([s for s, y in ranked if y == label] for label in (1, 0))
    n_pos, n_neg = work.let("n_+", len(positives)), work.let("n_-", len(negatives))
    levels = sorted(set(g.scores), reverse=True)
    with work.table("sweep", working=False):
        work.steps("levels", "t_#", levels)
        hits = work.steps("hits", r"\mathrm{TP}_#", [_reaching(positives, t) for t in levels])
        alarms = work.steps("alarms", r"\mathrm{FP}_#", [_reaching(negatives, t) for t in levels])
        fpr = work.steps("false_rates", r"\mathrm{FPR}_#", [each / n_neg for each in alarms])
        tpr = work.steps("true_rates", r"\mathrm{TPR}_#", [each / n_pos for each in hits])
        shares = [a / (a + b) for a, b in zip(hits, alarms, strict=True)]
        curve = work.steps("precision_curve", "P_#", shares)
    passed = _reaching(levels, g.threshold)
    at = max(passed - 1, 0) if work.slip("strictly-above") else passed
    tp, fp = [num(0), *hits][at], [num(0), *alarms][at]
    flagged = work.unless_slip(n_neg, alarms_over_flagged=tp + fp)
    false_rate = work.step("false_rate", r"\mathrm{FPR}", fp / flagged)
    true_rate = work.step("true_rate", r"\mathrm{TPR}", tp / n_pos)
    work.ask("rates", false_rate, true_rate, points=2)

    beaten = [sum(s > t for t in negatives) + Fraction(negatives.count(s), 2) for s in positives]
    with work.table("pairs", index="j"):
        work.steps("positive_scores", "s_#", positives)
        wins = work.steps("wins", "c_#", beaten)

    share = total(wins, over="j") / (n_pos * n_neg)
    auc = work.step("auc", r"\mathrm{AUC}", work.unless_slip(share, axes_swapped=1 - share))
    work.require(0.6 <= auc.value < 1, "the ranking is perfect, or little better than chance")
    work.figure("roc", lambda: _roc([0, *fpr], [0, *tpr], passed))
    work.ask("auc", auc, points=2)

    rises = curve if work.slip("every-threshold") else [curve[levels.index(s)] for s in positives]
    divisor = work.unless_slip(n_pos, every_threshold=len(levels))
    average = work.step("average_precision", r"\mathrm{AP}", total(rises) / divisor)
    work.figure("pr", lambda: _precision_recall(tpr, curve, passed))
    work.ask("average_precision", average, points=3)

    if not passed:
        work.leave_out("in_use", "none-flagged")
        return
    k = 1 if work.slip("mix-ignored") else work.let("k", g.negative_factor)
    found = true_rate * n_pos
    in_use = work.step("precision_in_use", "P", found / (found + k * false_rate * n_neg))
    work.step("precision_in_test", r"P_{\mathrm{test}}", curve[passed - 1])
    work.ask("in_use", in_use, points=2)


def _reaching(scores: list[Fraction], threshold: Fraction) -> int:
    return sum(score >= threshold for score in scores)


def _roc(x: list[Num | int], y: list[Num | int], chosen: int) -> Plot:
    plot = Plot(_UNIT_RANGE, _UNIT_RANGE).line([0, 1], [0, 1], "dashed", "chance")
    plot.line(x, y, legend="curve").points(x, y)
    return plot.points([x[chosen]], [y[chosen]], "ring", "threshold")


def _precision_recall(recall: list[Num], precision: list[Num], passed: int) -> Plot:
    """Each precision holds over the rise in recall that leads to it, so the area is the AP."""
    plot = Plot(_UNIT_RANGE, _UNIT_RANGE).level(precision[-1], legend="chance")
    plot.stairs([0, *recall], [*precision, precision[-1]], legend="curve").points(recall, precision)
    if passed:
        plot = plot.points([recall[passed - 1]], [precision[passed - 1]], "ring", "threshold")
    return plot
