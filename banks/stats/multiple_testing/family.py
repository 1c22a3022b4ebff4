from itertools import takewhile

from mlgen.author import Draw, Fraction, Givens, Work, maximum, minimum, num, slots

TESTS = 6


class Given(Givens, frozen=True):
    p_values: list[Fraction]
    alpha: Fraction

    def validate(self) -> None:
        self.need_length("p_values", 2)
        self.need_probability("p_values", strictly=False)
        self.need_probability("alpha")


def draw(random: Draw) -> Given:
    alpha = random.among("0.05", "0.05", "0.1")
    # Each p-value falls near the thresholds of its rank, where the procedures part ways.
    reaches = [Fraction(tenths, 10) * alpha for tenths in (2, 3, 5, 8, 12, 60)]
    p_values = [random.decimal("0.001", reach, "0.001") for reach in reaches]
    random.require(len(set(p_values)) == TESTS, "two p-values are tied")
    return Given(random.shuffled(p_values), alpha)


def solve(g: Given, work: Work) -> None:
    alpha, m = work.let(r"\alpha", g.alpha), work.let("m", len(g.p_values))
    p = work.let_each("p_{(#)}", sorted(g.p_values))
    ranks = work.let_each("#", range(1, len(p) + 1))

    level = alpha if work.slip("uncorrected") else alpha / m
    threshold = work.step("bonferroni_threshold", r"\alpha_{\text{B}}", level)
    passing = [each for each in p if each <= threshold]
    work.derive("sorted", slots(p), *p)
    bonferroni = work.step("bonferroni_rejections", r"R_{\text{Bonf}}", num(len(passing)))
    work.ask("bonferroni", threshold, bonferroni, points=2)

    with work.table("holm_table"):
        work.steps("holm_ranks", "i", ranks)
        limits = work.steps("holm_thresholds", "h_#", [alpha / (m - i + 1) for i in ranks])
        passes = [work.compare("holm_passes", a, "<=", b) for a, b in zip(p, limits, strict=True)]
    kept = filter(bool, passes) if work.slip("holm-never-stops") else takewhile(bool, passes)
    holm = work.step("holm_rejections", r"R_{\text{Holm}}", num(len(list(kept))))
    work.ask("holm", holm, points=2)

    with work.table("bh_table"):
        work.steps("bh_ranks", "i", ranks)
        limits = work.steps("bh_thresholds", "b_#", [i * alpha / m for i in ranks])
        passes = [work.compare("bh_passes", a, "<=", b) for a, b in zip(p, limits, strict=True)]
    largest = max((rank for rank, passed in enumerate(passes, 1) if passed), default=0)
    if work.slip("bh-stops-early"):
        largest = len(list(takewhile(bool, passes)))
    work.ask("bh", work.step("bh_rejections", r"R_{\text{BH}}", num(largest)), points=2)

    second = m * p[1] if work.slip("bonferroni-adjusted") else (m - 1) * p[1]
    adjusted = second if work.slip("no-running-maximum") else maximum(m * p[0], second)
    capped = minimum(1, adjusted) if adjusted.value > 1 else adjusted
    work.ask("adjusted", work.step("holm_adjusted", r"\tilde p_{(2)}", capped), points=2)
