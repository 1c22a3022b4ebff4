from itertools import cycle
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
        self.need_positive("standard_deviations")
        pairs = zip(self.means, self.standard_deviations, strict=True)
        self.need(
            "means",
            all(abs(mean - self.best_so_far) <= _LARGEST_Z * spread for mean, spread in pairs),
            f"lie within {_LARGEST_Z} standard deviations of 'best_so_far'",
        )


def draw(random: Draw) -> Given:
    goal, low, high, step = _SCALES[random.story]
    unit, better = Fraction(step), 1 if goal == "maximise" else -1
    best = unit * random.integer(low, high)

    def candidate(spread: int, least_z: float, most_z: float) -> tuple[Fraction, Fraction]:
        # A z-score with two decimals can be read straight from the table.
        gains = [n for n in range(-spread, 2 * spread) if n and 100 * n % spread == 0]
        gain = random.choice([n for n in gains if least_z <= n / spread <= most_z])
        return best + better * gain * unit, spread * unit

    safe = candidate(random.choice((2, 4, 4, 5, 5, 6)), -0.25, 1)
    bold = candidate(random.choice((8, 10, 10, 12, 15, 16, 20, 20)), -0.7, 0.3)
    means, spreads = zip(*random.shuffled([safe, bold]), strict=True)
    return Given(best, goal, ["A", "B"], list(means), list(spreads))


def solve(g: Given, work: Work) -> None:
    at = [rf"\text{{{name}}}" for name in g.names]
    best, means = work.let("f^*", g.best_so_far), work.let_each(r"\mu_#", g.means, at)
    spreads = work.let_each(r"\sigma_#", g.standard_deviations, at)

    minimising = (g.goal == "minimise") != work.slip("wrong-direction")
    margins = [best - mean if minimising else mean - best for mean in means]
    gains = work.steps("mean_gains", "d_#", margins, at=at)
    ratios = [gain / spread for gain, spread in zip(gains, spreads, strict=True)]
    scores = work.steps("z_scores", "z_#", ratios, at=at)
    areas = map(normal_cdf, scores)
    chances = work.steps("improvement_probabilities", r"\mathrm{PI}_#", areas, at=at)
    work.require(len({score.value for score in scores[:2]}) == 2, "the chances are tied")
    work.ask("chances", chances, points=2)

    densities = work.steps("normal_densities", "h_#", map(normal_density, scores), at=at)

    def improvement(gain: Num, chance: Num, spread: Num, density: Num) -> Num:
        if work.slip("spread-term-dropped"):
            return gain * chance
        return gain * chance + work.unless_slip(spread * density, density_unscaled=density)

    sums = map(improvement, gains, chances, spreads, densities)
    improvements = work.steps("expected_improvements", r"\mathrm{EI}_#", sums, at=at)
    work.ask("improvements", improvements, points=4)

    if len(g.names) > 1:
        # Ranking by z is ranking by PI, and stays exact where both chances round to 1.
        likeliest = work.decide("best_by_probability", _leader(g.names, scores), g.names)
        work.ask("by_probability", likeliest, points=1)
        greatest = _leader(g.names, improvements)
        choice = work.decide("best_by_expected_improvement", greatest, g.names)
        work.ask("by_improvement", choice, points=1)
    work.figure("beliefs", lambda: _beliefs(g))


def _leader(names: list[str], values: list[Num]) -> str:
    return names[argmax(values)]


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
