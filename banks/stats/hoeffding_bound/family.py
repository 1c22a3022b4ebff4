from typing import Literal

from mlgen.author import Draw, Fraction, Givens, Num, PositiveCount, Work, ceil, exp, ln, sqrt


class Given(Givens, frozen=True):
    hypotheses: PositiveCount = 1000
    delta: Fraction = Fraction("0.05")
    epsilon: Fraction = Fraction("0.05")
    fixed_n: PositiveCount = 500
    # Ten times `hypotheses` unless given.
    larger_hypotheses: PositiveCount | None = None
    hypothesis_class: Literal["affine-halfspaces", "homogeneous-halfspaces"] = "affine-halfspaces"
    dimension: PositiveCount = 2

    def validate(self) -> None:
        self.need_probability("delta", "epsilon")
        # Below this, floats cannot be trusted with the last digit of the sample size.
        self.need("epsilon", self.epsilon >= Fraction("0.00001"), "be at least 0.00001")
        is_larger = self.larger_hypotheses is None or self.larger_hypotheses > self.hypotheses
        self.need("larger_hypotheses", is_larger, "be above 'hypotheses'")


def draw(random: Draw) -> Given:
    scale = {"tuning": 10, "rules": 100, "prompts": 5}[random.story]
    hypotheses = scale * random.integer(3, 30)
    epsilon = random.among("0.02", "0.025", "0.03", "0.04", "0.05", "0.06", "0.08", "0.1")
    hundreds_needed = round(Fraction("0.045") / epsilon**2)
    return Given(
        hypotheses=hypotheses,
        delta=random.among("0.01", "0.02", "0.05", "0.1"),
        epsilon=epsilon,
        fixed_n=100 * random.integer(hundreds_needed // 3 + 1, hundreds_needed * 3 // 2),
        larger_hypotheses=hypotheses * random.choice((5, 10, 20, 50, 100)),
        hypothesis_class="affine-halfspaces" if random.chance(0.7) else "homogeneous-halfspaces",
        dimension=random.integer(2, 20),
    )


def solve(g: Given, work: Work) -> None:
    size, delta = work.let("M", g.hypotheses), work.let(r"\delta", g.delta)
    epsilon, held = work.let(r"\epsilon", g.epsilon), work.let("m", g.fixed_n)
    larger = work.let("M'", g.larger_hypotheses or 10 * g.hypotheses)

    for_size = work.step("ln_hypotheses", r"\ln(M)", ln(size))
    for_risk = work.step(
        "ln_two_over_delta", "D", work.unless_slip(ln(2 / delta), one_sided=-ln(delta))
    )
    logs = work.step("log_sum", "L", for_size + for_risk)
    gap = epsilon if work.slip("epsilon-not-squared") else epsilon**2
    rate = work.step("two_epsilon_squared", "c", 2 * gap)
    n = work.step("n", "n", ceil(work.step("n_unrounded", "n_0", logs / rate)))
    work.ask("sample_size", n, points=3)

    squared = work.step("epsilon_squared_at_fixed_n", r"\epsilon_m^2", logs / (2 * held))
    root = squared if work.slip("no-root") else sqrt(squared)
    reached = work.step("epsilon_at_fixed_n", r"\epsilon_m", root)
    work.ask("accuracy", reached, points=2)

    for_larger = work.step("ln_larger_hypotheses", r"\ln(M')", ln(larger))
    larger_logs = work.step("larger_log_sum", "L'", for_larger + for_risk)
    needed = n * larger / size if work.slip("linear-in-size") else larger_logs / rate
    larger_n = work.step("larger_n", "n'", ceil(work.step("larger_n_unrounded", "n_1", needed)))
    work.step("n_increase", r"\Delta n", larger_n - n)
    work.ask("larger_class", larger_n, points=2)

    work.ask("vc", _vc_dimension(g, work), points=1)
    work.check("risk", r"\delta", 2 * size * exp(-2 * held * reached**2), equals=delta)


def _vc_dimension(g: Given, work: Work) -> Num:
    d = work.let("d", g.dimension)
    has_bias = (g.hypothesis_class == "affine-halfspaces") != work.slip("bias-miscounted")
    return work.step("vc_dimension", r"d_{\text{VC}}", d + 1 if has_bias else d)
