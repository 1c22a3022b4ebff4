import numpy as np
from scipy.special import chdtrc

from mlgen.author import (
    Count,
    DataGivens,
    Draw,
    Label,
    Work,
    as_csv,
    computed,
    direction_shown,
    drawn_effect,
    is_clearly_above,
    p_value,
)

# For each story: the headings, the groups, and a typical time.
SETTINGS = {
    "members": (("member", "plan", "weeks", "cancelled"), ["basic", "coached"], 40),
    "pumps": (("pump", "seal", "months", "failed"), ["rubber", "ceramic"], 50),
}


class Given(DataGivens, frozen=True):
    groups: list[Label]
    time: Count


def draw(random: Draw) -> Given:
    headings, groups, typical = SETTINGS[random.story]
    rows, arrays, effect = random.integer(240, 340), random.arrays, drawn_effect(random)
    is_second = arrays.random_sample(rows) < 0.5
    # Chance moves an estimate by a standard error, so a clear effect needs more room.
    stretch = np.exp(0.11 * effect * (1.15 if abs(effect) > 2 else 0.5) * (is_second - 0.5))
    lives = np.ceil(typical * stretch * arrays.weibull(1.3, rows))
    watched = np.ceil(typical * arrays.uniform(0.2, 2.4, rows))
    ids = random.integer(1001, 8000) + np.arange(rows)
    columns = ids, np.take(groups, is_second), np.minimum(lives, watched), lives <= watched
    return Given(as_csv(dict(zip(headings, columns, strict=True))), groups, random.integer(20, 40))


def solve(g: Given, work: Work) -> None:
    _, group, time, status = g.columns
    ended = (status == 1) | work.slip("censored-as-events")
    kept = ended | (not work.slip("dropped-censored"))
    members, times = np.equal.outer(g.groups, group) & kept, np.unique(time[ended])
    # A row for each group, and a column for each time of an event.
    at_risk = 1.0 * members @ np.greater_equal.outer(time, times)
    events = 1.0 * (members & ended) @ np.equal.outer(time, times)
    curves = np.cumprod(1 - events / np.maximum(at_risk, 1), axis=1)
    shares = map(computed, curves[:, times <= g.time][:, -1])
    work.ask("survival", work.steps("survival", r"S_\text{#}", shares, at=g.groups), points=3)

    work.require(curves[1, -1] < 0.5, "the median is never reached")
    work.require(abs(curves[1] - 0.5).min() > 1e-4, "the curve is level at a half")
    median = int(times[(curves[1] <= 0.5 + 1e-9).argmax()])
    work.ask("median", work.step("median", "m", computed(median)), points=2)

    n, d, share = at_risk.sum(0), events.sum(0), at_risk[1] / at_risk.sum(0)
    observed = work.step("observed", "O", computed(int(events[1].sum())))
    expected = work.step("expected", "E", computed(d @ share))
    spread = (d * share * (1 - share) * (n - d) / np.maximum(n - 1, 1)).sum()
    variance = work.step("variance", "V", computed(spread))
    statistic = work.step("statistic", r"\chi^2", (observed - expected) ** 2 / variance)
    p = work.step("p", "p", p_value(chdtrc(1, float(statistic))))
    work.require(1e-6 < float(p) < 0.7, "the p-value is extreme")
    work.ask("test", statistic, p, points=3)

    verdict = direction_shown(
        work, "verdict", expected - observed, not is_clearly_above(work, p, 0.05)
    )
    work.ask("verdict", verdict, points=2)
