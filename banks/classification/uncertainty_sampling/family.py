from collections.abc import Callable
from math import isclose

from mlgen.author import Decision, Draw, Fraction, Givens, Label, Num, Work, ln, log2, total

NAMES = ["A", "B", "C", "D"]


class Given(Givens, frozen=True):
    names: list[Label]
    probabilities: list[list[Fraction]]

    def validate(self) -> None:
        self.need_length("names", 2, 26)
        self.need_distinct("names")
        self.need_same_length("names", "probabilities")
        classes = len(self.probabilities[0])
        self.need("probabilities", 2 <= classes <= 10, "have 2 to 10 classes in a row")
        self.need_shape("probabilities", len(self.names), classes)
        self.need_probability("probabilities", strictly=False)
        adds_up = all(sum(row) == 1 for row in self.probabilities)
        self.need("probabilities", adds_up, "add up to 1 in each row")


def draw(random: Draw) -> Given:
    def row(top: int, second: int) -> list[Fraction]:
        return [Fraction(p, 100) for p in random.shuffled([top, second, 100 - top - second])]

    # The rules part ways between a close race of two classes and doubt spread over all three.
    race, spread, mixed, sure = (
        random.integer(*span) for span in ((43, 49), (41, 54), (42, 52), (56, 76))
    )
    rows = [
        row(race, race - random.integer(1, 6)),
        row(spread, (101 - spread) // 2 + random.integer(0, 2)),
        row(mixed, random.integer(33, 40)),
        row(sure, (101 - sure) // 2 + random.integer(0, 8)),
    ]
    return Given(NAMES, random.shuffled(rows))


def solve(g: Given, work: Work) -> None:
    rows = [work.let_each("p_{(#)}", sorted(row, reverse=True)) for row in g.probabilities]
    labels = [rf"\text{{{name}}}" for name in g.names]

    def pick(
        rule: str, scores: list[Num], extreme: Callable[..., Fraction]
    ) -> tuple[Decision, Num]:
        """The first item with the extreme score, and that score. The key names any tie."""
        target = extreme(score.value for score in scores)
        best = [isclose(score.value, target, rel_tol=1e-12) for score in scores]
        chosen = best.index(True)
        alone = all(score != scores[chosen] for i, score in enumerate(scores) if i != chosen)
        work.require(alone, "two items tie")
        if sum(best) > 1:
            for name, is_best in zip(g.names, best, strict=True):
                if is_best:
                    work.decide(f"tied_by_{rule}", name, g.names, symbol="#")
        return work.decide(f"pick_by_{rule}", g.names[chosen], g.names), scores[chosen]

    doubts = work.steps("least_confidence", "U_#", [1 - p[0] for p in rows], at=labels)
    choice, score = pick("least_confidence", doubts, min if work.slip("surest-item") else max)
    work.ask("confidence", choice, work.step("largest_doubt", "U", score), points=2)

    leads = [p[0] - work.unless_slip(p[1], top_minus_bottom=p[-1]) for p in rows]
    margins = work.steps("margins", "M_#", leads, at=labels)
    choice, score = pick("margin", margins, max if work.slip("widest-margin") else min)
    work.ask("margin", choice, work.step("smallest_margin", "M", score), points=2)

    log = log2 if work.slip("bits") else ln
    terms = [[p * log(p) for p in row if p.value] for row in rows]
    entropies = work.steps("entropies", "H_#", [-total(t, over="k") for t in terms], at=labels)
    work.ask("entropies", entropies, points=4)
    choice, _ = pick("entropy", entropies, max)
    work.ask("entropy", choice, points=1)
