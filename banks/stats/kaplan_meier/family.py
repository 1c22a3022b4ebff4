import itertools
from functools import cache

from mlgen.author import Draw, Fraction, Givens, Num, Plot, Work, num, product, sqrt, total

SUBJECTS, EVENT_TIMES = 10, 4
# The events at each time, and the subjects censored before each time and after the last.
Course = tuple[tuple[int, ...], tuple[int, ...]]


class Given(Givens, frozen=True):
    durations: list[Fraction]
    event_observed: list[bool]
    standard_error_time: Fraction | None = None

    def validate(self) -> None:
        self.need_length("durations", 1)
        self.need_same_length("durations", "event_observed")
        self.need_non_negative("durations", "standard_error_time")
        self.need("event_observed", any(self.event_observed), "hold at least one event (1)")


def draw(random: Draw) -> Given:
    last = {"trial": 30, "churn": 24, "pumps": 40}[random.story]
    # The median is as often the second time as the third, the fourth, or not reached.
    counts, losses = random.choice(_courses()[random.integer(1, EVENT_TIMES), random.chance(0.6)])
    times = sorted(random.sample(range(2, last), EVENT_TIMES))
    events = [t for t, count in zip(times, counts, strict=True) for _ in range(count)]
    spans = zip([1, *times[:-1], times[-1] + 1], [*times, last + 1], losses, strict=True)
    lost = [[random.integer(start, end - 1) for _ in range(count)] for start, end, count in spans]
    # One is censored at an event time, so that the convention for a tie matters.
    tied = random.choice([j for j in range(1, EVENT_TIMES) if losses[j]])
    lost[tied][0] = times[tied - 1]
    censored = itertools.chain(*lost)
    subjects = random.shuffled([(t, True) for t in events] + [(t, False) for t in censored])
    durations = [Fraction(t) for t, _ in subjects]
    return Given(durations, [seen for _, seen in subjects], Fraction(random.choice(times[1:3])))


@cache
def _courses() -> dict[tuple[int, bool], list[Course]]:
    """The ways that a study can go, by how many of its estimates are above one half, and
    whether anyone is censored before the first event."""
    courses: dict[tuple[int, bool], list[Course]] = {}
    for counts in itertools.product((1, 2, 3), repeat=EVENT_TIMES):
        for early in itertools.product((0, 1, 2), repeat=EVENT_TIMES):
            left = SUBJECTS - sum(counts) - sum(early)
            if left < 1 or not any(early[1:]):
                continue
            at_risk, curve = SUBJECTS, [1.0]
            for events, lost in zip(counts, early, strict=True):
                curve.append(curve[-1] * (1 - events / (at_risk - lost)))
                at_risk -= lost + events
            if all(abs(each - 0.5) > 0.005 for each in curve):
                above = sum(each > 0.5 for each in curve[1:])
                courses.setdefault((above, early[0] > 0), []).append((counts, (*early, left)))
    return courses


def solve(g: Given, work: Work) -> None:
    subjects = list(zip(g.durations, g.event_observed, strict=True))
    times = sorted({t for t, seen in subjects if seen})
    if work.slip("censored-dropped"):
        subjects = [(t, seen) for t, seen in subjects if seen]
    leaves_early = work.slip("censored-tie-excluded")
    counts_censored = work.slip("censored-as-events")

    with work.table("risk_table", index="j"):
        work.steps("event_times", "t_#", times)
        at_risk = work.steps(
            "at_risk",
            "n_#",
            [
                sum(d > t or (d == t and (seen or not leaves_early)) for d, seen in subjects)
                for t in times
            ],
        )
        events = work.steps("events", "d_#", [subjects.count((t, True)) for t in times])
    work.ask("at_risk", at_risk, points=2)

    survival: list[Num] = []
    with work.table("survival_table", index="j"):
        for t, n, d in zip(times, at_risk, events, strict=True):
            work.step("times", "t_#", num(t))
            factor = work.step("factors", "f_#", (n - d) / n, fraction=True)
            estimate = product([*survival[-1:], factor])
            if counts_censored:
                estimate = num(Fraction(sum(end > t for end in g.durations), len(subjects)))
            survival.append(work.step("survival", r"\hat S_#", estimate))
    work.ask("survival", survival, points=3)

    half = Fraction(1, 2)
    options = [f"{float(t):.12g}" for t in times] + ["not-reached"]
    above = len([*itertools.takewhile(lambda estimate: estimate > half, survival)])
    decisive = survival[above] if above < len(times) else min(survival, key=float)
    work.compare("median_reached", decisive, "<=", half)
    verdict = work.decide("median", options[above], options)
    work.ask("median", verdict, points=1)

    when = times[0] if g.standard_error_time is None else g.standard_error_time
    rows = sum(t <= when for t in times)
    estimate = work.step("estimate", r"\hat S(t)", survival[rows - 1] if rows else num(1))
    if _reaches_zero(g, when):
        work.leave_out("standard_error", "curve-at-zero")
    else:
        terms = [d / (n * (n - d)) for n, d in zip(at_risk[:rows], events, strict=False)]
        if counts_censored:  # with no censoring, the sum telescopes
            terms = [(1 - estimate) / (len(subjects) * estimate)]
        greenwood = work.step("greenwood_sum", "G", total(terms, over=r"j:\, t_j \le t"))
        spread = greenwood if work.slip("no-root") else sqrt(greenwood)
        error = work.step("standard_error", r"\mathrm{SE}", estimate * spread)
        work.ask("standard_error", error, points=3)
    work.figure("curve", lambda: _curve(g, times, survival))


def _reaches_zero(g: Given, when: Fraction) -> bool:
    """Read from the data, so that a slip cannot change the kind of answer that is asked for."""
    last = max(g.durations)
    outcomes = zip(g.durations, g.event_observed, strict=True)
    return when >= last and all(seen for t, seen in outcomes if t == last)


def _curve(g: Given, times: list[Fraction], survival: list[Num]) -> Plot:
    heights = [1.0, *map(float, survival)]
    censored = [t for t, seen in zip(g.durations, g.event_observed, strict=True) if not seen]
    return (
        Plot(y_limits=(0, 1.05))
        .level(0.5, legend="half")
        .stairs([0, *times, max(g.durations)], [*heights, heights[-1]])
        .points(
            censored, [heights[sum(t <= c for t in times)] for c in censored], "plus", "censored"
        )
    )
