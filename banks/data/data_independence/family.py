import numpy as np
from scipy.special import chdtrc

from mlgen.author import (
    DataGivens,
    Draw,
    Label,
    Work,
    as_csv,
    computed,
    is_clearly_above,
    num,
    p_value,
    sqrt,
)

# For each story: the headings, and the values of each variable.
SETTINGS = {
    "support": (
        ("ticket", "channel", "topic"),
        ["chat", "email", "phone"],
        ["billing", "delivery", "login", "returns"],
    ),
    "travel": (
        ("person", "site", "transport"),
        ["east", "north", "west"],
        ["bicycle", "bus", "car", "train"],
    ),
}
PLACES = ("first", "second", "third")


class Given(DataGivens, frozen=True):
    groups: list[Label]
    kinds: list[Label]
    # The cell whose expected count is asked for.
    group: Label
    kind: Label


def draw(random: Draw) -> Given:
    headings, groups, kinds = SETTINGS[random.story]
    rows, arrays = random.integer(300, 440), random.arrays
    weights = np.outer(arrays.uniform(1, 1.6, 3), arrays.uniform(1, 1.8, 4))
    weights[random.integer(0, 2), random.integer(0, 3)] *= random.choice((1.2, 2.6))
    cells = arrays.choice(12, rows, p=weights.ravel() / weights.sum())
    ids = random.integer(1001, 8000) + np.arange(rows)
    columns = ids, np.take(groups, cells // 4), np.take(kinds, cells % 4)
    text = as_csv(dict(zip(headings, columns, strict=True)))
    return Given(text, groups, kinds, random.choice(groups), random.choice(kinds))


def solve(g: Given, work: Work) -> None:
    _, group, kind = g.columns
    observed = np.equal.outer(g.groups, group).astype(int) @ np.equal.outer(kind, g.kinds)
    expected = np.outer(observed.sum(1), observed.sum(0)) / len(group)
    work.require(min(expected.min(), observed.min()) >= 5, "a cell is nearly empty")
    n = work.let("n", len(group))
    row = work.step("totals", "R", computed((group == g.group).sum()))
    column = work.step("column", "C", computed((kind == g.kind).sum()))
    work.ask("expected", work.step("expected", "E", row * column / n), points=2)

    residuals = (observed - expected) / np.sqrt(work.unless_slip(expected, by_observed=observed))
    statistic = work.step("statistic", r"\chi^2", computed((residuals**2).sum()))
    freedom = work.unless_slip(6, cells_less_one=11)
    p = work.step("p", "p", p_value(chdtrc(freedom, float(statistic))))
    work.require(float(p) > 1e-6, "the p-value is tiny")
    work.ask("test", statistic, p, points=3)

    sides = num(work.unless_slip(2, longer_side=3))
    work.ask("strength", work.step("strength", "V", sqrt(statistic / (sides * n))), points=2)

    largest = abs(residuals).max(1)
    work.steps("residuals", r"r_\text{#}", map(computed, largest), at=g.groups)
    work.require(largest.max() > 1.03 * np.median(largest), "two residuals nearly tie")
    verdict = work.decide("verdict", not is_clearly_above(work, p, 0.05))
    work.ask(
        "verdict", verdict, work.decide("farthest", PLACES[largest.argmax()], PLACES), points=3
    )
