import numpy as np

from mlgen.author import DataGivens, Draw, Fraction, Label, Work, as_csv, computed

# For each story: the headings, the groups, and a typical value.
SETTINGS = {
    "deliveries": (("order", "depot", "minutes"), ["east", "north", "west"], 38),
    "rents": (("flat", "district", "rent"), ["centre", "harbour", "park"], 240),
}
NOT_RECORDED = -1
PLACES = ("first", "second", "third")


class Given(DataGivens, frozen=True):
    groups: list[Label]
    # The one whose spread is asked for.
    group: Label


def draw(random: Draw) -> Given:
    headings, groups, typical = SETTINGS[random.story]
    rows, arrays = random.integer(220, 340), random.arrays
    group = arrays.randint(3, size=rows)
    middles, spreads = typical * arrays.uniform(0.9, 1.1, 3), arrays.permutation([0.25, 0.35, 0.5])
    values = arrays.lognormal(np.log(middles[group]), spreads[group]).round(1)
    lost = arrays.permutation(rows)[: random.integer(12, 34)]
    values[lost] = np.nan
    values[lost[: random.integer(4, 9)]] = NOT_RECORDED
    columns = random.integer(1001, 8000) + np.arange(rows), np.take(groups, group), values
    return Given(as_csv(dict(zip(headings, columns, strict=True))), groups, random.choice(groups))


def solve(g: Given, work: Work) -> None:
    _, group, values = g.columns
    is_known = ~np.isnan(values) & (work.slip("kept-code") | (values != NOT_RECORDED))
    missing = work.step("missing", "m", computed((~is_known).sum()))
    group, values = group[is_known], values[is_known]
    work.ask("cleaning", missing, work.step("mean", r"\bar x", computed(values.mean())), points=2)

    own = values[group == g.group]
    work.step("size", "n", computed(len(own)))
    deviation = own.std(ddof=work.unless_slip(1, divided_by_n=0))
    work.ask("spread", work.step("deviation", "s", computed(deviation)), points=2)

    low, middle, high = map(computed, np.quantile(values, [0.25, 0.5, 0.75]))
    low, high = work.steps("quartiles", "Q_#", [low, high], at=[1, 3])
    start = work.unless_slip(high, fence_from_median=middle)
    fence = float(work.step("fence", "f", start + Fraction("1.5") * (high - low)))
    work.require(abs(values - fence).min() > 1e-3 * fence, "a value is on the fence")
    outliers = work.step("outliers", "k", computed((values > fence).sum()))
    work.ask("outliers", low, high, outliers, points=3)

    summary = work.unless_slip(np.median, by_mean=np.mean)
    typical = [computed(summary(values[group == each])) for each in g.groups]
    typical = work.steps("medians", r"M_\text{#}", typical, at=g.groups)
    _, second, first = np.argsort([*map(float, typical)])
    work.require(float(typical[first]) > 1.005 * float(typical[second]), "two medians nearly tie")
    highest = work.decide("highest", PLACES[first], PLACES)
    value = computed(float(typical[PLACES.index(str(highest.value))]))
    work.ask("typical", highest, work.step("typical", "M", value), points=3)
