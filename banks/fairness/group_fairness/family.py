from typing import NamedTuple

from mlgen.author import (
    Count,
    Draw,
    Fraction,
    Givens,
    Label,
    Num,
    PositiveCount,
    Work,
    maximum,
    minimum,
    total,
    weighted_sum,
)

FOUR_FIFTHS = Fraction(4, 5)


class Confusion(Givens, frozen=True):
    tp: Count
    fp: Count
    fn: Count
    tn: Count


class Cells(NamedTuple):
    """A group's counts under their symbols."""

    tp: Num
    fp: Num
    fn: Num
    tn: Num


class Given(Givens, frozen=True):
    """Reweighing is for the rows in `groups`, unless the two lists describe a training set."""

    groups: dict[Label, Confusion] = {}
    group_sizes: list[PositiveCount] = []
    group_positives: list[PositiveCount] = []

    def validate(self) -> None:
        if self.groups or not self.group_sizes:
            self.need_length("groups", 2, 2)
        for name, c in self.groups.items():
            self.need(
                "groups",
                min(c.tp + c.fn, c.fp + c.tn) > 0,
                f"give {name} a positive label and a negative label",
            )
        selects = not self.groups or any(c.tp + c.fp for c in self.groups.values())
        self.need("groups", selects, "hold a positive prediction, or the ratio of rates is 0 / 0")
        if self.group_sizes or self.group_positives:
            self.need_length("group_sizes", 2, 2)
            self.need_length("group_positives", 2, 2)
            pairs = zip(self.group_positives, self.group_sizes, strict=True)
            self.need("group_positives", all(a < b for a, b in pairs), "be under 'group_sizes'")


def draw(random: Draw) -> Given:
    def group(size: int, base_percent: int) -> Confusion:
        positives = size * base_percent // 100
        tp = positives * random.integer(55, 90, 5) // 100
        fp = (size - positives) * random.integer(5, 30, 5) // 100
        return Confusion(tp, fp, positives - tp, size - positives - fp)

    sizes = random.sample((200, 400, 600, 800), 2)
    lower = random.choice((20, 30, 40, 50))
    bases = random.shuffled([lower, lower + random.choice((10, 10, 20))])
    return Given(dict(zip("AB", map(group, sizes, bases), strict=True)))


def solve(g: Given, work: Work) -> None:
    names = [rf"\text{{{name}}}" for name in g.groups or "AB"]
    groups = [_cells(counts, work) for counts in g.groups.values()]
    if groups:
        sizes, positives = _audit(groups, work, names)
    if g.group_sizes:
        sizes = work.let_each("n_#", g.group_sizes, at=names)
        positives = work.let_each("P_#", g.group_positives, at=names)

    overall = work.step("positive_rate", "p", total(positives) / total(sizes))
    pairs = list(zip(sizes, positives, strict=True))
    inverted = work.slip("weights-inverted")
    ratios = [seen / (overall * n) if inverted else overall * n / seen for n, seen in pairs]
    weights = work.steps("positive_weights", "w_#", ratios, at=names)
    work.ask("reweighing", weights, points=2)
    weighted = weighted_sum(weights, positives)
    work.check("weighted_positives", "W", weighted, equals=total(positives))

    if groups:
        bases = [(c.tp + c.fn) / work.let("n", total(c).value) for c in groups]
        with work.table("context_table", index="g"):
            for name in names:
                work.derive("group", name)
            work.steps("base_rates", "b_#", bases, at=names)
            if all(c.tp + c.fp for c in g.groups.values()):
                precisions = [c.tp / (c.tp + c.fp) for c in groups]
                work.steps("precisions", r"\mathrm{PPV}_#", precisions, at=names)


def _cells(c: Confusion, work: Work) -> Cells:
    counts = {"TP": c.tp, "FP": c.fp, "FN": c.fn, "TN": c.tn}
    return Cells(*(work.let(rf"\mathrm{{{name}}}", count) for name, count in counts.items()))


def _audit(groups: list[Cells], work: Work, names: list[str]) -> tuple[list[Num], list[Num]]:
    """Ask about the predictions. Return each group's size and its number of positive labels."""
    sizes = work.steps("sizes", "n_#", [total(c) for c in groups], at=names)
    chosen = [c.tp + work.unless_slip(c.fp, labels_not_predictions=c.fn) for c in groups]
    shares = [count / n for count, n in zip(chosen, sizes, strict=True)]
    rates = work.steps("selection_rates", "s_#", shares, at=names)
    work.ask("selection", rates, points=2)

    difference = work.step("parity_difference", "D", abs(rates[0] - rates[1]))
    low, high = minimum(*rates), maximum(*rates)
    ratio = work.step(
        "parity_ratio", "R", high / low if work.slip("ratio-inverted") else low / high
    )
    passes = work.compare("passes_four_fifths", ratio, ">=", FOUR_FIFTHS)
    work.ask("parity", difference, ratio, passes, points=3)

    positives = work.steps("positives", "P_#", [c.tp + c.fn for c in groups], at=names)
    bases = work.unless_slip(positives, precision_for_recall=chosen)
    recalls = [c.tp / base for c, base in zip(groups, bases, strict=True)]
    tpr = work.steps("true_positive_rates", r"\mathrm{TPR}_#", recalls, at=names)
    alarms = [c.fp / (c.fp + c.tn) for c in groups]
    fpr = work.steps("false_positive_rates", r"\mathrm{FPR}_#", alarms, at=names)
    tpr_gap = work.step("tpr_gap", r"\Delta_{\text{TPR}}", abs(tpr[0] - tpr[1]))
    fpr_gap = work.step("fpr_gap", r"\Delta_{\text{FPR}}", abs(fpr[0] - fpr[1]))
    work.require(difference.value >= Fraction(1, 100), "the selection rates all but agree")
    work.ask("odds", tpr_gap, fpr_gap, points=3)
    return sizes, positives
