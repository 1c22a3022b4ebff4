from typing import Literal

from mlgen.author import Draw, Fraction, Givens, Num, Work, exp, ln, log2, log10, total


class Given(Givens, frozen=True):
    truth: list[Fraction]
    model: list[Fraction]
    unit: Literal["bits", "nats"] = "bits"

    def validate(self) -> None:
        self.need_length("truth", 2, 30)
        self.need_same_length("truth", "model")
        self.need_non_negative("truth", "model")
        self.need_sum_of_one("truth", "model")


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

    def mean(weights: list[Num], values: dict[int, Num]) -> Num:
        """An outcome of probability 0 adds nothing."""
        terms = (weight * values[i] for i, weight in enumerate(weights) if weight.value)
        return total(terms, over="i")

    def surprises(name: str, symbol: str, shares: list[Num]) -> dict[int, Num]:
        possible = ((i, each) for i, each in enumerate(shares) if each.value)
        return {i: work.step(name, symbol, -log(each), at=i + 1) for i, each in possible}

    own = surprises("true_surprises", "a_#", p)
    entropy = work.step("entropy", "H(p)", mean(p, own))
    work.ask("entropy", entropy, points=2)

    covers = all(q[i].value for i in own)
    is_covered = all(i in own for i, each in enumerate(q) if each.value)
    modelled = surprises("model_surprises", "b_#", q) if covers or is_covered else {}
    if covers:
        crossed = mean(q, own) if work.slip("roles-swapped") else mean(p, modelled)
        cross = work.step("cross_entropy", "H(p, q)", crossed)
        work.ask("cross_entropy", cross, points=2)

        gap = entropy - cross if work.slip("ratio-upside-down") else cross - entropy
        forward = work.step("divergence", r"D(p \parallel q)", gap)
        work.require(forward.value > 0.1, "the model is too close to the truth")
        work.ask("divergence", forward, points=1)

    if is_covered:
        flipped = work.slip("ratio-upside-down")
        back = mean(q, {i: b - own[i] if flipped else own[i] - b for i, b in modelled.items()})
        symmetric = covers and work.slip("symmetric")
        reverse = work.step("reverse", r"D(q \parallel p)", forward if symmetric else back)
        differs = covers and abs(float(forward - reverse)) > 0.03
        work.require(differs, "the two directions nearly agree")
        work.ask("reverse", reverse, points=2)

    if covers:
        power = entropy if work.slip("perplexity-of-truth") else cross
        in_bits = (g.unit == "bits") != work.slip("mixed-bases")
        perplexity = work.step("perplexity", r"\mathit{PP}", 2**power if in_bits else exp(power))
        work.ask("perplexity", perplexity, points=1)
        direct = mean(p, {i: log(p[i] / q[i]) for i in own})
        work.check("directly", r"D(p \parallel q)", direct, equals=forward)
