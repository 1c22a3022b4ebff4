from typing import Literal

from mlgen.author import Count, Draw, Fraction, Givens, Num, Work, argmax, total

ROWS, SPLIT_NAMES = 6, "ABCDEFGH"
Sums = tuple[Num, Num]


class Given(Givens, frozen=True):
    labels: list[Literal[0, 1]]
    l2_penalty: Fraction
    gamma: Fraction
    # For each candidate split, the rows that go left, counted from 0.
    left_index_sets: list[list[Count]]
    # The prediction for every row, unless `probabilities` gives each its own.
    probability: Fraction = Fraction(1, 2)
    probabilities: list[Fraction] = []

    def validate(self) -> None:
        self.need_length("labels", 2, 100)
        self.need_non_negative("l2_penalty", "gamma")
        self.need_probability("probability", "probabilities")
        if self.probabilities:
            self.need_same_length("labels", "probabilities")
        self.need_length("left_index_sets", 1, len(SPLIT_NAMES))
        rows = set(range(len(self.labels)))
        self.need(
            "left_index_sets",
            all(left and set(left) < rows for left in self.left_index_sets),
            f"each hold some, but not all, of the rows 0 to {len(rows) - 1}",
        )


def draw(random: Draw) -> Given:
    positives = set(random.sample(range(ROWS), ROWS // 2))
    # Each split parts the classes but for one row, so the gradients decide between them.
    sides = [positives ^ {stray} for stray in random.sample(range(ROWS), 2)]
    return Given(
        labels=[1 if row in positives else 0 for row in range(ROWS)],
        l2_penalty=random.among("0.5", 1, 1, 2),
        gamma=random.decimal("0.2", "1.1", "0.1"),
        left_index_sets=[sorted(random.choice((side, set(range(ROWS)) - side))) for side in sides],
        probabilities=[random.decimal("0.2", "0.8", "0.1") for _ in range(ROWS)],
    )


def solve(g: Given, work: Work) -> None:
    gradients, hessians = _derivatives(g, work)
    root_gradient = work.step("root_gradient", "G", total(gradients, over="i"))
    root_hessian = work.step("root_hessian", "H", total(hessians, over="i"))
    work.require(root_gradient.value != 0, "the parent's score is 0")
    work.ask("sums", root_gradient, root_hessian, points=2)

    def penalised(hessian: Num) -> Num:
        return hessian if work.slip("no-lambda") else hessian + work.let(r"\lambda", g.l2_penalty)

    parent = work.step("root_score", "S", root_gradient**2 / penalised(root_hessian))
    names = SPLIT_NAMES[: len(g.left_index_sets)]
    children: list[list[Sums]] = []
    scores = []
    with work.table("child_table", index="k"):
        for name, left in zip(names, g.left_index_sets, strict=True):
            children.append([])
            for side in "LR":
                rows = [i for i in range(len(g.labels)) if (i in left) == (side == "L")]
                at = f"{name},{side}"
                work.derive("child", at)
                sum_g = work.step("child_gradients", "G_#", _sum_of(gradients, rows), at=at)
                sum_h = work.step("child_hessians", "H_#", _sum_of(hessians, rows), at=at)
                scores.append(work.step("child_scores", "S_#", sum_g**2 / penalised(sum_h), at=at))
                children[-1].append((sum_g, sum_h))
    rises = [a + b - parent for a, b in zip(scores[::2], scores[1::2], strict=True)]
    halved = rises if work.slip("no-half") else [rise / 2 for rise in rises]
    gains = work.steps("gains", r"\mathrm{Gain}_#", halved, at=names)
    work.require(min(map(float, gains)) >= 0.05, "a split gains next to nothing")
    work.require(len({gain.value for gain in gains[:2]}) == 2, "the splits tie")
    best = argmax(gains)
    choice = work.decide("best_split", names[best], names)
    work.ask("gains", [*gains, choice] if len(gains) > 1 else gains, points=4)

    best = names.index(str(choice.value))
    tops = [(work.unless_slip(-top, weight_sign=top), h) for top, h in children[best]]
    weights = work.steps("leaf_weights", "w_#", [top / penalised(h) for top, h in tops], at="LR")
    work.require(all(weight.value for weight in weights), "a leaf's weight is 0")
    work.ask("weights", weights, points=2)

    net = work.step("gain_minus_gamma", r"\Delta", gains[best] - work.let(r"\gamma", g.gamma))
    work.require(abs(float(net)) >= 0.005, "the gain all but equals gamma")
    work.ask("pruning", work.compare("split_kept", net, ">", 0), points=1)

    products = [sum_g * w for (sum_g, _), w in zip(children[best], weights, strict=True)]
    symbol = rf"\mathrm{{Gain}}_{names[best]}"
    work.check("from_weights", symbol, -(total(products) + parent) / 2, equals=gains[best])


def _derivatives(g: Given, work: Work) -> tuple[list[Num], list[Num]]:
    y = work.let_each("y_#", g.labels)
    p = work.let_each("p_#", g.probabilities or [g.probability] * len(y))
    curvatures = [work.unless_slip(each * (1 - each), unit_hessians=1) for each in p]
    with work.table("derivative_table"):
        work.steps("rows", "i", range(1, len(y) + 1))
        gradients = work.steps("gradients", "g_#", [a - b for a, b in zip(p, y, strict=True)])
        return gradients, work.steps("hessians", "h_#", curvatures)


def _sum_of(values: list[Num], rows: list[int]) -> Num:
    return total(values[i] for i in rows)
