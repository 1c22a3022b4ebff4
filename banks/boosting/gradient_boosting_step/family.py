from itertools import accumulate, pairwise
from typing import Literal

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Num,
    Plot,
    Work,
    argmax,
    average,
    has_one_largest,
    num,
    sigmoid,
    sum_of_squares,
    total,
)

ROWS = 5
# For each story: the inputs, the range of the mean target, and the sign of the trend.
_STORIES = {
    "deliveries": (range(1, 13), (24, 45), 1),
    "flats": (range(30, 120, 10), (60, 95), 1),
    "heating": (range(0, 18, 2), (22, 50), -1),
}


class Given(Givens, frozen=True):
    """`label` and `log_odds` describe one row of a classifier, for the log-loss residual."""

    inputs: list[Fraction]
    targets: list[Fraction]
    learning_rate: Fraction
    label: Literal[0, 1] = 1
    log_odds: Fraction = Fraction(0)

    def validate(self) -> None:
        self.need_length("inputs", 2, 100)
        self.need_same_length("inputs", "targets")
        self.need("inputs", len(set(self.inputs)) > 1, "hold two different values to split between")
        self.need("learning_rate", 0 < self.learning_rate <= 1, "be above 0 and at most 1")
        self.need_between("log_odds", -20, 20)


def draw(random: Draw) -> Given:
    inputs, means, trend = _STORIES[random.story]
    # The largest jump between neighbours marks the best split no more often than chance would.
    residuals = _rising_residuals(random, random.integer(1, ROWS - 1), random.chance(1 / ROWS))
    mean = random.integer(*means)
    return Given(
        inputs=[Fraction(x) for x in sorted(random.sample(inputs, ROWS))],
        targets=[Fraction(mean + trend * residual) for residual in residuals],
        learning_rate=random.among("0.1", "0.2", "0.3", "0.4", "0.5"),
        label=1 if random.chance(0.5) else 0,
        log_odds=random.sign() * random.decimal("0.2", 2, "0.1"),
    )


def _rising_residuals(random: Draw, left: int, is_at_jump: bool) -> list[int]:
    """A noisy rise, whose best split has `left` rows on its left, and tidy leaves."""
    while True:
        residuals = [3 * (row - ROWS // 2) + random.integer(-8, 8) for row in range(ROWS - 1)]
        sums = dict(enumerate(accumulate(residuals), 1))
        residuals.append(-sum(residuals))
        if sums[left] >= 0 or 2 * sums[left] % (left * (ROWS - left)) or abs(residuals[-1]) > 14:
            continue
        drops = {n: each**2 / (n * (ROWS - n)) for n, each in sums.items()}
        is_best = all(drops[n] < drops[left] for n in drops if n != left)
        jumps = [abs(b - a) for a, b in pairwise(residuals)]
        if is_best and all(residuals) and (jumps[left - 1] == max(jumps)) == is_at_jump:
            return residuals


def solve(g: Given, work: Work) -> None:
    y, n = work.let_each("y_#", g.targets), work.let("n", len(g.targets))
    rate = work.let(r"\nu", g.learning_rate)

    start = work.step("initial_prediction", "F_0", total(y, over="i") / n)
    backwards = work.slip("residual-reversed")
    with work.table("residual_table"):
        work.steps("inputs", "x_#", g.inputs)
        r = work.steps("residuals", "r_#", [start - v if backwards else v - start for v in y])
    before = work.step("mse_before", r"\mathrm{MSE}_0", sum_of_squares(r, over="i") / n)
    work.ask("start", start, r[0], before, points=2)

    threshold, drop = _best_split(g, work, r)
    sides = _sides(g, r, threshold)
    means = [total(side) if work.slip("leaf-sum") else average(side) for side in sides]
    leaves = work.steps("leaf_values", "c_#", means, at="LR")
    work.ask("stump", threshold, leaves, points=3)

    moves = leaves if work.slip("no-rate") else [rate * leaf for leaf in leaves]
    updated = work.steps("leaf_predictions", "F_{1,#}", [start + move for move in moves], at="LR")
    work.ask("update", updated, points=2)

    with work.table("error_table"):
        work.steps("targets", "y_#", g.targets)
        by_row = [updated[x > threshold.value] for x in g.inputs]
        fitted = work.steps("predictions", "F_1(x_#)", by_row)
        errors = work.steps("errors", "e_#", [a - b for a, b in zip(y, fitted, strict=True)])
    after = work.step("mse_after", r"\mathrm{MSE}_1", sum_of_squares(errors, over="i") / n)
    work.check("from_drop", r"\mathrm{MSE}_1", before - rate * (2 - rate) * drop / n, equals=after)
    work.figure("fit", lambda: _fit(g, start, threshold, updated))
    work.ask("error", after, points=2)

    label, score = work.let("y", g.label), work.let("F", g.log_odds)
    p = work.step("probability", "p", sigmoid(score))
    guess = work.unless_slip(p, log_odds_subtracted=score)
    residual = guess - label if backwards else label - guess
    work.ask("log_loss", work.step("log_loss_residual", "r", residual), points=1)


def _sides(g: Given, residuals: list[Num], threshold: Num) -> tuple[list[Num], list[Num]]:
    rows = list(zip(g.inputs, residuals, strict=True))
    cut = threshold.value
    return [r for x, r in rows if x <= cut], [r for x, r in rows if x > cut]


def _best_split(g: Given, work: Work, residuals: list[Num]) -> tuple[Num, Num]:
    """The best threshold, and how much of the residuals' sum of squares it removes."""
    midpoints = [(a + b) / 2 for a, b in pairwise(sorted(set(g.inputs)))]
    drops = []
    with work.table("split_table", index="j"):
        for candidate in work.steps("candidates", "t_#", midpoints):
            left, right = _sides(g, residuals, candidate)
            sum_left = work.step("left_sums", "S_L", num(total(left).value))
            sum_right = work.step("right_sums", "S_R", num(total(right).value))
            n_left, n_right = work.let("n_L", len(left)), work.let("n_R", len(right))
            drops.append(work.step("drops", "D_#", sum_left**2 / n_left + sum_right**2 / n_right))
    best = argmax(drops)
    work.require(has_one_largest(drops), "two splits tie")
    return work.step("threshold", "t", num(midpoints[best])), drops[best]


def _fit(g: Given, start: Num, threshold: Num, updated: list[Num]) -> Plot:
    return (
        Plot()
        .level(start, legend="before")
        .stairs([min(g.inputs), threshold, max(g.inputs)], [*updated, updated[1]], legend="after")
        .points(g.inputs, g.targets, legend="data")
    )
