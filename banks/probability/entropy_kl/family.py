from typing import Literal

from mlgen.author import Draw, Fraction, Givens, Num, Work, exp, ln, log2, log10, total


class Given(Givens, frozen=True):
    truth: list[Fraction]
    model: list[Fraction]
    unit: Literal["bits", "nats"] = "bits"

    def validate(self) -> None:
        self.need_length("truth", 2, 12)
        self.need_same_length("truth", "model")
        for field, shares in (("truth", self.truth), ("model", self.model)):
            self.need(field, min(shares) > 0, "be above 0 throughout, or a divergence is infinite")
            self.need_sum_of_one(field)


def draw(random: Draw) -> Given:
    # The two directions differ visibly only where one distribution is much the more lopsided.
    rare, middle = random.integer(1, 2), random.integer(2, 8)
    lopsided, even = random.shuffled([rare, middle, 20 - rare - middle]), random.split(20, 3, 3)
    truth, model = ([Fraction(n, 20) for n in each] for each in random.shuffled([lopsided, even]))
    return Given(truth, model, "bits" if random.chance(0.5) else "nats")


def solve(g: Given, work: Work) -> None:
    p, q = work.let_each("p_#", g.truth), work.let_each("q_#", g.model)
    log, other = (log2, ln) if g.unit == "bits" else (ln, log2)
    if work.slip("other-unit"):
        log = other
    if work.slip("base-ten"):
        log = log10

    def mean(weights: list[Num], values: list[Num]) -> Num:
        return total((a * b for a, b in zip(weights, values, strict=True)), over="i")

    own = work.steps("true_surprises", "a_#", [-log(each) for each in p])
    entropy = work.step("entropy", "H(p)", mean(p, own))
    work.ask("entropy", entropy, points=2)

    modelled = work.steps("model_surprises", "b_#", [-log(each) for each in q])
    crossed = mean(q, own) if work.slip("roles-swapped") else mean(p, modelled)
    cross = work.step("cross_entropy", "H(p, q)", crossed)
    work.ask("cross_entropy", cross, points=2)

    gap = entropy - cross if work.slip("ratio-upside-down") else cross - entropy
    forward = work.step("divergence", r"D(p \parallel q)", gap)
    work.ask("divergence", forward, points=1)

    flipped = work.slip("ratio-upside-down")
    back = mean(q, [b - a if flipped else a - b for a, b in zip(own, modelled, strict=True)])
    reverse = work.step("reverse", r"D(q \parallel p)", forward if work.slip("symmetric") else back)
    work.require(forward.value > 0.1, "the model is too close to the truth")
    work.require(abs(float(forward - reverse)) > 0.03, "the two directions nearly agree")
    work.ask("reverse", reverse, points=2)

    power = entropy if work.slip("perplexity-of-truth") else cross
    in_bits = (g.unit == "bits") != work.slip("mixed-bases")
    work.ask(
        "perplexity",
        work.step("perplexity", r"\mathit{PP}", 2**power if in_bits else exp(power)),
        points=1,
    )

    direct = mean(p, [log(a / b) for a, b in zip(p, q, strict=True)])
    work.check("directly", r"D(p \parallel q)", direct, equals=forward)
