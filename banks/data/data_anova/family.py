import numpy as np
from scipy.special import fdtrc, stdtr

from mlgen.author import DataGivens, Draw, Label, Work, as_csv, computed, is_clearly_above, p_value

# For each story: the headings, the groups, and the outcome's mean, deviation and decimal places.
SETTINGS = {
    "wheat": (
        ("plot", "fertiliser", "harvest"),
        ["compost", "manure", "nitrate", "urea"],
        7.4,
        0.8,
        2,
    ),
    "revision": (("student", "method", "mark"), ["cards", "notes", "quizzes", "videos"], 61, 9, 1),
}
VERDICTS = ("nothing", "some", "pair")
PAIRS = 6


class Given(DataGivens, frozen=True):
    groups: list[Label]
    pair: list[Label]


def draw(random: Draw) -> Given:
    headings, groups, mean, spread, places = SETTINGS[random.story]
    arrays, order, verdict = random.arrays, random.shuffled(groups), random.choice(VERDICTS)
    sizes = arrays.randint(42, 75, 4)
    group = arrays.permutation(np.repeat(range(4), sizes))
    noise = arrays.normal(0, spread, len(group))
    noise -= (np.bincount(group, noise) / sizes)[group]
    # In standard errors of a difference: the pair come first.
    gap = arrays.uniform(2.8, 3.6) if verdict == "pair" else arrays.uniform(1.5, 2.4)
    third = random.sign() * arrays.uniform(2.6, 3.6) if verdict == "some" else arrays.normal(0, 0.4)
    means = np.array([gap / 2, -gap / 2, third, arrays.normal(0, 0.4)]) * random.sign()
    values = mean + noise + means[group] * noise.std() * np.sqrt((1 / sizes[:2]).sum())
    columns = 1 + np.arange(len(group)), np.take(order, group), values.round(places)
    return Given(as_csv(dict(zip(headings, columns, strict=True))), groups, order[:2])


def solve(g: Given, work: Work) -> None:
    _, group, values = g.columns
    samples = {name: values[group == name] for name in g.groups}
    squares = {name: len(each) * each.var() for name, each in samples.items()}
    unexplained = sum(squares.values())
    between = work.step("between", "B", computed(len(values) * values.var() - unexplained))
    within = work.step("within", "W", computed(unexplained))
    freedom = len(values) - 4
    f = work.step("f", "F", (between / 3) / (within / freedom))
    p = work.step("p", "p", p_value(fdtrc(3, freedom, float(f))))
    work.ask("test", f, p, points=3)

    whole = work.unless_slip(between + within, over_within=within)
    work.ask("share", work.step("share", r"\eta^2", between / whole), points=2)

    one, other = (samples[name] for name in g.pair)
    if work.slip("two-groups"):
        unexplained, freedom = sum(squares[name] for name in g.pair), len(one) + len(other) - 2
    difference = work.step("difference", "d", computed(one.mean() - other.mean()))
    square = unexplained / freedom * (1 / len(one) + 1 / len(other))
    t = work.step("t", "t", difference / work.step("error", r"\text{SE}", computed(square**0.5)))
    tails = 2 * stdtr(freedom, -abs(float(t))) * work.unless_slip(PAIRS, unadjusted=1)
    adjusted = work.step("adjusted", r"p_\text{adj}", p_value(min(tails, 1.0)))
    work.require(float(tails) < 0.95, "the adjusted p-value is capped")
    work.ask("pair", t, adjusted, points=3)

    has_any, has_pair = (not is_clearly_above(work, each, 0.05) for each in (p, adjusted))
    work.require(has_any or not has_pair, "the two tests disagree")
    verdict = "pair" if has_pair else "some" if has_any else "nothing"
    work.ask("verdict", work.decide("verdict", verdict, VERDICTS), points=2)
