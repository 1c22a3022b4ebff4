import math
from collections.abc import Callable
from functools import cache
from itertools import product

from mlgen.author import (
    Count,
    Draw,
    Givens,
    Label,
    Num,
    Work,
    average,
    in_any_order,
    ln,
    log2,
    num,
    sum_of_squares,
    total,
    weighted_sum,
)

Impurity = Callable[[list[int]], Num]
Split = list[list[int]]


class Given(Givens, frozen=True):
    """Counts are by class. A split lists the counts of each of its children."""

    parent_counts: list[Count]
    splits: dict[Label, list[list[Count]]] = {}

    def validate(self) -> None:
        self.need_length("parent_counts", 2, 10)
        self.need("parent_counts", any(self.parent_counts), "hold a count above 0")
        self.need_length("splits", 0, 6)
        classes = len(self.parent_counts)
        for children in self.splits.values():
            self.need("splits", 2 <= len(children) <= 15, "have 2 to 15 children each")
            is_whole = all(len(child) == classes for child in children)
            self.need("splits", is_whole, f"give each child {classes} counts")
            sums = [sum(counts) for counts in zip(*children, strict=True)]
            self.need("splits", sums == self.parent_counts, "each add up to 'parent_counts'")


def draw(random: Draw) -> Given:
    # Whether Gini, and whether entropy, prefers the split with a pure child. Entropy prizes
    # purity more, so they part ways in one direction only.
    outcome = random.choice([(False, True)] * 3 + [(True, True), (False, False)] * 4)
    size = random.choice((20, 25, 30, 40))
    first, second = random.split(size, 2, least=size * 3 // 10)
    rivals = _rivals(first, second).get(outcome, [])
    random.require(bool(rivals), "no two splits give that outcome")
    a, b = (random.shuffled(split) for split in random.shuffled(random.choice(rivals)))
    return Given([first, second], {"A": a, "B": b})


@cache
def _rivals(first: int, second: int) -> dict[tuple[bool, bool], list[tuple[Split, Split]]]:
    """Pairs of splits, one with a pure child, that are close but never too close to call."""

    def left_by(split: Split) -> tuple[float, float]:
        cells = [(n / (first + second), n / sum(child)) for child in split for n in child if n]
        return sum(w * (1 - p) for w, p in cells), -sum(w * math.log2(p) for w, p in cells)

    def scored(children: list[tuple[int, int]]) -> list[tuple[Split, tuple[float, float]]]:
        splits = [[[a, b], [first - a, second - b]] for a, b in children]
        most = left_by([[first, second]])[0] - 0.04
        return [(split, left) for split in splits if (left := left_by(split))[0] < most]

    pure = scored([(n, 0) for n in range(2, first)] + [(0, n) for n in range(2, second)])
    mixed = scored([*product(range(first // 2, first), range(1, second // 2))])
    rivals: dict[tuple[bool, bool], list[tuple[Split, Split]]] = {}
    for (one, (gini, entropy)), (other, (rival_gini, rival_entropy)) in product(pure, mixed):
        if 0.003 < abs(gini - rival_gini) < 0.06 and abs(entropy - rival_entropy) > 0.005:
            rivals.setdefault((gini < rival_gini, entropy < rival_entropy), []).append((one, other))
    return rivals


def solve(g: Given, work: Work) -> None:
    def gini(counts: list[int]) -> Num:
        purity = sum_of_squares(_shares(counts))
        return purity if work.slip("purity") else 1 - purity

    def entropy(counts: list[int]) -> Num:
        log = ln if work.slip("natural-log") else log2
        return -total(share * log(share) for share in _shares(counts) if share.value)

    parent_gini = work.step("parent_gini", "G", gini(g.parent_counts))
    parent_entropy = work.step("parent_entropy", "H", entropy(g.parent_counts))
    work.ask("parent", parent_gini, parent_entropy, points=2)
    if not g.splits:
        for part in ("gini", "entropy", "choice"):
            work.leave_out(part, "no-splits")
        return
    names = [rf"\text{{{name}}}" for name in g.splits]

    means = _weighted_means(g, work, "ginis", "G", gini)
    drops = work.steps("gini_drops", r"\Delta_#", [parent_gini - m for m in means], at=names)
    work.ask("gini", drops, points=3)

    means = _weighted_means(g, work, "entropies", "H", entropy)
    falls = [parent_entropy - mean for mean in means]
    gains = work.steps("information_gains", r"\mathrm{IG}_#", falls, at=names)
    work.ask("entropy", gains, points=3)

    by_gini = work.decide("best_by_gini", _best(g, work, drops), g.splits)
    by_entropy = work.decide("best_by_entropy", _best(g, work, gains), g.splits)
    work.ask("choice", by_gini, by_entropy, points=1)


def _shares(counts: list[int]) -> list[Num]:
    return [num(count) / sum(counts) for count in counts]


def _weighted_means(g: Given, work: Work, kind: str, letter: str, impurity: Impurity) -> list[Num]:
    """The impurity that each split leaves behind."""
    means = []
    for name, split in g.splits.items():
        # An empty child has no impurity, and no weight.
        children = list(filter(any, split))
        at = [rf"\text{{{name}}},{i}" for i, child in enumerate(split, 1) if any(child)]
        each = work.steps(f"child_{kind}", f"{letter}_#", map(impurity, children), at=at)
        shares = _shares([sum(child) for child in children])
        weighted = in_any_order(weighted_sum(shares, each))
        means.append(average(each) if work.slip("unweighted") else weighted)
    at = [rf"\text{{{name}}}" for name in g.splits]
    return work.steps(f"weighted_{kind}", rf"\bar {letter}_#", means, at=at)


def _best(g: Given, work: Work, drops: list[Num]) -> str:
    # Rounded, so that float noise never breaks a tie between entropies.
    best = max(range(len(drops)), key=lambda i: round(float(drops[i]), 12))
    work.require(all(drops[best] > d for i, d in enumerate(drops) if i != best), "two splits tie")
    return list(g.splits)[best]
