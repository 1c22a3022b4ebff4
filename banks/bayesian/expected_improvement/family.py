from functools import cache
from itertools import cycle, product
from statistics import NormalDist
from typing import Literal

from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    Label,
    Num,
    Plot,
    Work,
    argmax,
    maximum,
    normal_cdf,
    normal_density,
)

Goal = Literal["minimise", "maximise"]
# The goal, the range of the best value so far, and the unit in which all values move.
_SCALES: dict[str, tuple[Goal, int, int, str]] = {
    "tuning": ("minimise", 120, 250, "0.1"),
    "reaction": ("maximise", 110, 150, "0.5"),
    "latency": ("minimise", 120, 300, "1"),
}
_STROKES: tuple[Literal["solid", "dashed", "faint"], ...] = ("solid", "dashed", "faint")
# Further out, the normal tail is too small for a float.
_LARGEST_Z = 30
# A candidate's mean gain and its spread, in the story's units.
Candidate = tuple[int, int]
# Whether the wider belief leads on PI, on EI and on its mean, and how often in twenty draws.
_OUTCOMES = {
    (True, True, True): 3,
    (True, True, False): 5,
    (False, True, True): 4,
    (False, True, False): 2,
    (False, False, False): 6,
}


class Given(Givens, frozen=True):
    best_so_far: Fraction
    goal: Goal
    names: list[Label]
    means: list[Fraction]
    standard_deviations: list[Fraction]

    def validate(self) -> None:
        self.need_length("names", 1, 12)
        self.need_distinct("names")
        self.need_same_length("names", "means", "standard_deviations")
        self.need_non_negative("standard_deviations")
        pairs = zip(self.means, self.standard_deviations, strict=True)
        self.need(
            "means",
            all(abs(mean - self.best_so_far) <= _LARGEST_Z * sd for mean, sd in pairs if sd),
            f"lie within {_LARGEST_Z} standard deviations of 'best_so_far'",
        )


def draw(random: Draw) -> Given:
    goal, low, high, step = _SCALES[random.story]
    unit, better = Fraction(step), 1 if goal == "maximise" else -1
    best = unit * random.integer(low, high)
    outcome = random.choice([each for each, times in _OUTCOMES.items() for _ in range(times)])
    pair = random.shuffled(random.choice(_pairs()[outcome]))
    means = [best + better * gain * unit for gain, _ in pair]
    return Given(best, goal, ["A", "B"], means, [spread * unit for _, spread in pair])


@cache
def _pairs() -> dict[tuple[bool, ...], list[tuple[Candidate, Candidate]]]:
    """Each narrow belief with each wide one, by outcome. Close calls are passed over."""

    def scored(*spreads: int) -> dict[Candidate, tuple[float, float, int]]:
        normal, found = NormalDist(), {}
        for spread, gain in product(spreads, range(-20, 21)):
            # A z-score with two decimals can be read straight from the table.
            if gain and 100 * gain % spread == 0 and -0.8 <= (z := gain / spread) <= 1.25:
                found[gain, spread] = z, gain * normal.cdf(z) + spread * normal.pdf(z), gain
        return found

    narrow, wide = scored(2, 4, 5, 6), scored(8, 10, 12, 15, 16, 20)
    pairs: dict[tuple[bool, ...], list[tuple[Candidate, Candidate]]] = {}
    for safe, bold in product(narrow, wide):
        leads = [b - a for a, b in zip(narrow[safe], wide[bold], strict=True)]
        if min(map(abs, leads)) > 0.09:
            pairs.setdefault(tuple(lead > 0 for lead in leads), []).append((safe, bold))
    return pairs


def solve(g: Given, work: Work) -> None:
    at = [rf"\text{{{name}}}" for name in g.names]
    best, means = work.let("f^*", g.best_so_far), work.let_each(r"\mu_#", g.means, at)
    spreads = work.let_each(r"\sigma_#", g.standard_deviations, at)

    minimising = (g.goal == "minimise") != work.slip("wrong-direction")
    margins = [best - mean if minimising else mean - best for mean in means]
    gains = work.steps("mean_gains", "d_#", margins, at=at)
    # A candidate with no spread has a known value, and no z-score.
    scores = {
        i: work.step("z_scores", "z_#", gains[i] / spread, at=at[i])
        for i, spread in enumerate(spreads)
        if spread.value
    }
    areas = [
        normal_cdf(scores[i]) if i in scores else Fraction(gain.value > 0)
        for i, gain in enumerate(gains)
    ]
    chances = work.steps("improvement_probabilities", r"\mathrm{PI}_#", areas, at=at)
    work.ask("chances", chances, points=2)

    densities = {
        i: work.step("normal_densities", "h_#", normal_density(z), at=at[i])
        for i, z in scores.items()
    }

    def improvement(i: int) -> Num:
        if i not in scores:
            return maximum(0, gains[i])
        from_mean = gains[i] * chances[i]
        from_spread = work.unless_slip(spreads[i] * densities[i], density_unscaled=densities[i])
        return work.unless_slip(from_mean + from_spread, spread_term_dropped=from_mean)

    sums = map(improvement, range(len(at)))
    improvements = work.steps("expected_improvements", r"\mathrm{EI}_#", sums, at=at)
    work.ask("improvements", improvements, points=4)

    if len(g.names) == 1:
        work.leave_out("by_probability", "one_candidate")
        work.leave_out("by_improvement", "one_candidate")
    else:
        # Ranking by z is ranking by PI, and stays exact where both chances round to 1.
        likeliest = argmax([*scores.values()] if len(scores) == len(at) else chances)
        by_chance = work.decide("best_by_probability", g.names[likeliest], g.names)
        work.ask("by_probability", by_chance, points=1)
        greatest = argmax(improvements)
        choice = work.decide("best_by_expected_improvement", g.names[greatest], g.names)
        work.ask("by_improvement", choice, points=1)
        work.fact("is_wider", spreads[greatest].value > spreads[likeliest].value)
    if len(scores) == len(at):
        work.figure("beliefs", lambda: _beliefs(g))


def _beliefs(g: Given) -> Plot:
    beliefs = [
        NormalDist(float(mean), float(spread))
        for mean, spread in zip(g.means, g.standard_deviations, strict=True)
    ]
    peaks = [belief.pdf(belief.mean) for belief in beliefs]
    plot = Plot(y_limits=(0, 1.2 * max(peaks))).upright(g.best_so_far, "dotted", "best")
    for belief, stroke in zip(beliefs, cycle(_STROKES)):
        plot.curve(belief.pdf, belief.inv_cdf(0.0005), belief.inv_cdf(0.9995), stroke)
    return plot.points(g.means, peaks, labels=g.names)
