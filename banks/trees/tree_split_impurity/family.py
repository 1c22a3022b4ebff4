from collections.abc import Callable

from mlgen.author import (
    Count,
    Draw,
    Givens,
    Label,
    Num,
    Work,
    average,
    ln,
    log2,
    num,
    sum_of_squares,
    total,
    weighted_sum,
)

Impurity = Callable[[list[int]], Num]


class Given(Givens, frozen=True):
    """Counts are by class. A split lists the counts of each of its children."""

    parent_counts: list[Count]
    splits: dict[Label, list[list[Count]]] = {}

    def validate(self) -> None:
        self.need_length("parent_counts", 2, 6)
        self.need("parent_counts", any(self.parent_counts), "hold a count above 0")
        self.need_length("splits", 0, 6)
        classes = len(self.parent_counts)
        for children in self.splits.values():
            self.need("splits", 2 <= len(children) <= 6, "have 2 to 6 children each")
            is_filled = all(len(child) == classes and any(child) for child in children)
            self.need("splits", is_filled, f"give each child {classes} counts, not all 0")
            sums = [sum(counts) for counts in zip(*children, strict=True)]
            self.need("splits", sums == self.parent_counts, "each add up to 'parent_counts'")


def draw(random: Draw) -> Given:
    size = random.choice((20, 25, 30, 40))
    first, second = random.split(size, 2, least=size * 3 // 10)

    def split() -> list[list[int]]:
        # One child takes most of one class and little of the other, and neither child is pure.
        most, few = random.integer(first * 3 // 5, first - 1), random.integer(1, second * 2 // 5)
        return random.shuffled([[most, few], [first - most, second - few]])

    return Given([first, second], {"A": split(), "B": split()})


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
        return
    names = [rf"\text{{{name}}}" for name in g.splits]

    means = _weighted_means(g, work, "ginis", "G", gini)
    drops = work.steps("gini_drops", r"\Delta_#", [parent_gini - m for m in means], at=names)
    work.require(min(map(float, drops)) >= 0.02, "a split barely helps")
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
    for name, children in g.splits.items():
        at = [rf"\text{{{name}}},{i}" for i in range(1, len(children) + 1)]
        each = work.steps(f"child_{kind}", f"{letter}_#", map(impurity, children), at=at)
        shares = _shares([sum(child) for child in children])
        weighted = weighted_sum(shares, each)
        means.append(average(each) if work.slip("unweighted") else weighted)
    at = [rf"\text{{{name}}}" for name in g.splits]
    return work.steps(f"weighted_{kind}", rf"\bar {letter}_#", means, at=at)


def _best(g: Given, work: Work, drops: list[Num]) -> str:
    # Rounded, so that float noise never breaks a tie between entropies.
    best = max(range(len(drops)), key=lambda i: round(float(drops[i]), 12))
    work.require(all(drops[best] > d for i, d in enumerate(drops) if i != best), "two splits tie")
    return list(g.splits)[best]
