from math import log

from mlgen.author import Draw, Fraction, Givens, Num, Plot, PositiveCount, Work, exp, ln, log10, num

EULER = Fraction("0.577216")


class Given(Givens, frozen=True):
    sample_size: PositiveCount
    mean_path_lengths: list[Fraction]
    threshold: Fraction = Fraction("0.6")

    def validate(self) -> None:
        self.need("sample_size", self.sample_size >= 3, "be 3 or more")
        self.need_length("mean_path_lengths", 1)
        self.need_positive("mean_path_lengths")
        self.need_probability("threshold")


def draw(random: Draw) -> Given:
    size = random.choice((64, 100, 128, 150, 200, 250, 256, 300, 400, 500, 512, 1000, 1024))
    threshold, flagged = random.among("0.6", "0.62", "0.65", "0.7"), random.integer(0, 2)
    # In tenths, the path lengths that score about 0.5 and about the threshold.
    average = round(20 * log(size) - 9)
    cutoff = round(-average * log(threshold, 2))
    tenths = random.sample(range(cutoff // 2, cutoff - 1), flagged)
    # One point scores above 0.5 and yet is not flagged.
    tenths.append(random.integer(cutoff + 2, average - 2))
    tenths += random.sample(range(average + 2, average + 40), 2 - flagged)
    return Given(size, random.shuffled(Fraction(each, 10) for each in tenths), threshold)


def solve(g: Given, work: Work) -> None:
    n, threshold = work.let("n", g.sample_size), work.let("t", g.threshold)
    lengths = work.let_each("h_#", g.mean_path_lengths)

    term = work.step("log_term", "L", log10(n - 1) if work.slip("common-log") else ln(n - 1))
    harmonic = work.step("harmonic_approximation", "H(n - 1)", term + work.let(r"\gamma", EULER))
    correction = work.step("correction", "d", 2 * (n - 1) / n)
    average = 2 * harmonic if work.slip("no-correction") else 2 * harmonic - correction
    c = work.step("normaliser", "c(n)", average)
    work.ask("normaliser", c, points=2)

    base_e = work.slip("base-e")
    with work.table("score_table"):
        exponents = work.steps("exponents", "z_#", [-h / c for h in lengths])
        scores = work.steps("scores", "s_#", [exp(z) if base_e else 2**z for z in exponents])
    work.ask("scores", scores, points=3)

    limit = num(Fraction(1, 2)) if work.slip("flagged-above-half") else threshold
    flags = [work.compare("flags", score, ">", limit) for score in scores]
    flagged = work.step("flagged", "F", num(sum(map(bool, flags))))
    work.ask("flagged", flagged, points=1)

    halvings = -ln(threshold) if base_e else -ln(threshold) / ln(2)
    cutoff = work.step("cutoff", "h^*", c * halvings)
    work.ask("cutoff", cutoff, points=2)

    work.check("score_at_cutoff", "s^*", 2 ** (-cutoff / c), equals=threshold)
    work.figure("curve", lambda: _curve(g, float(c), scores))


def _curve(g: Given, normaliser: float, scores: list[Num]) -> Plot:
    end = max(1.5 * normaliser, 1.1 * max(g.mean_path_lengths))
    numbers = [str(i) for i in range(1, len(scores) + 1)]
    return (
        Plot(y_limits=(0, 1))
        .curve(lambda length: 2 ** (-length / normaliser), 0, end)
        .level(g.threshold, "dashed", "threshold")
        .upright(normaliser, "dotted", "average")
        .points(g.mean_path_lengths, scores, labels=numbers)
    )
