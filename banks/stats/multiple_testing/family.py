from collections import Counter
from itertools import takewhile

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    PositiveCount,
    Work,
    in_any_order,
    maximum,
    minimum,
    num,
    slots,
)

# In sixtieths of alpha: every threshold of six tests, and then the largest p-value.
EDGES = (0, 10, 12, 15, 20, 30, 40, 50, 60, 180)
# The edge just above each p-value. Between them, these rows part the three procedures in
# different ways, and often put a pass after a fail.
LAYOUTS = (
    (10, 10, 10, 20, 60, 180),
    (10, 10, 15, 30, 30, 180),
    (10, 10, 15, 50, 50, 180),
    (10, 10, 15, 50, 60, 180),
    (10, 10, 20, 20, 60, 180),
    (10, 10, 40, 40, 180, 180),
    (10, 12, 15, 60, 180, 180),
    (10, 12, 20, 20, 60, 180),
    (10, 12, 40, 40, 60, 180),
    (10, 12, 40, 50, 180, 180),
    (10, 15, 15, 50, 60, 180),
    (10, 30, 30, 50, 60, 180),
    (12, 12, 30, 60, 180, 180),
    (15, 20, 40, 60, 180, 180),
)
# For each level, the last decimal place of a p-value.
GRAINS = {"0.01": "0.0001", "0.02": "0.0001", "0.05": "0.0005", "0.1": "0.001"}


class Given(Givens, frozen=True):
    p_values: list[Fraction]
    alpha: Fraction
    # The rank whose adjusted p-value is asked for.
    adjusted_rank: PositiveCount = 2

    def validate(self) -> None:
        self.need_length("p_values", 1)
        self.need_probability("p_values", strictly=False)
        self.need_probability("alpha")


def draw(random: Draw) -> Given:
    alpha, grain = map(Fraction, random.choice(list(GRAINS.items())))
    p: list[Fraction] = []
    for edge, count in Counter(random.choice(LAYOUTS)).items():
        low, high = (each * alpha / 60 // grain for each in (EDGES[EDGES.index(edge) - 1], edge))
        p += [grain * (each + 1) for each in sorted(random.sample(range(low, high), count))]
    # Where it can, ask for a rank at which the running maximum matters.
    scaled, ranks = [(len(p) - j) * each for j, each in enumerate(p)], [3, 4, 5, 6]
    lifted = [rank for rank in ranks if max(scaled[:rank]) > scaled[rank - 1]]
    # The rank is printed, so it must seldom be the number that Benjamini-Hochberg rejects.
    rejected = max(i for i, each in enumerate(p, 1) if each <= i * alpha / len(p))
    telling_nothing = [rank for rank in lifted if rank != rejected]
    return Given(random.shuffled(p), alpha, random.choice(telling_nothing or lifted or ranks))


def solve(g: Given, work: Work) -> None:
    alpha, m = work.let(r"\alpha", g.alpha), work.let("m", len(g.p_values))
    p = work.let_each("p_{(#)}", sorted(g.p_values))
    ranks = work.let_each("#", range(1, len(p) + 1))

    level = alpha if work.slip("uncorrected") else alpha / m
    threshold = work.step("bonferroni_threshold", r"\alpha_{\text{B}}", level)
    passing = [each for each in p if each <= threshold]
    work.derive("sorted", slots(p), *p)
    bonferroni = work.step("bonferroni_rejections", r"R_{\text{Bonf}}", num(len(passing)))
    work.ask("bonferroni", threshold, bonferroni, points=2)

    with work.table("holm_table"):
        work.steps("holm_ranks", "i", ranks)
        limits = work.steps("holm_thresholds", "h_#", [alpha / (m - i + 1) for i in ranks])
        passes = [work.compare("holm_passes", a, "<=", b) for a, b in zip(p, limits, strict=True)]
    rejected, passed = len(list(takewhile(bool, passes))), sum(map(bool, passes))
    if passed != rejected and work.slip("holm-never-stops"):
        rejected = passed
    holm = work.step("holm_rejections", r"R_{\text{Holm}}", num(rejected))
    work.ask("holm", holm, points=2)

    with work.table("bh_table"):
        work.steps("bh_ranks", "i", ranks)
        limits = work.steps("bh_thresholds", "b_#", [in_any_order(i * alpha / m) for i in ranks])
        passes = [work.compare("bh_passes", a, "<=", b) for a, b in zip(p, limits, strict=True)]
    largest = max((rank for rank, passed in enumerate(passes, 1) if passed), default=0)
    unbroken = len(list(takewhile(bool, passes)))
    if unbroken != largest and work.slip("bh-stops-early"):
        largest = unbroken
    work.ask("bh", work.step("bh_rejections", r"R_{\text{BH}}", num(largest)), points=2)

    if g.adjusted_rank > len(p):
        work.leave_out("adjusted", "no-such-rank")
        return
    scaled = [(m - j if j else m) * each for j, each in enumerate(p[: g.adjusted_rank])]
    adjusted = maximum(*scaled) if scaled[1:] else scaled[0]
    if adjusted.value != scaled[-1].value and work.slip("no-running-maximum"):
        adjusted = scaled[-1]
    if work.slip("bonferroni-adjusted"):
        adjusted = m * p[g.adjusted_rank - 1]
    capped = minimum(1, adjusted) if adjusted.value > 1 else adjusted
    result = work.step("holm_adjusted", rf"\tilde p_{{({g.adjusted_rank})}}", capped)
    work.ask("adjusted", result, points=2)
