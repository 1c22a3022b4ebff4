from mlgen.author import (
    Count,
    Draw,
    Fraction,
    Givens,
    PositiveCount,
    Work,
    choose,
    exp,
    ln,
    log10,
    sigmoid,
    total,
    vector,
)


class Given(Givens, frozen=True):
    """The index counts from 0. `classes` is the size of the task whose models are counted."""

    logits: list[Fraction]
    true_class_index: Count
    classes: PositiveCount | None = None

    def validate(self) -> None:
        self.need_length("logits", 2, 20)
        self.need(
            "logits",
            all(abs(z) <= 50 for z in self.logits),
            "lie from -50 to 50; adding one number to them all changes no answer",
        )
        last = len(self.logits) - 1
        self.need("true_class_index", self.true_class_index <= last, f"be from 0 to {last}")
        self.need("classes", self.classes is None or self.classes >= 3, "be 3 or more")


def draw(random: Draw) -> Given:
    logits = [Fraction(tenths, 10) for tenths in random.sample(range(-10, 26), 3)]
    # A trained model is right more often than a guess.
    true = logits.index(max(logits)) if random.chance(0.25) else random.integer(0, 2)
    return Given(logits, true, random.integer(6, 30))


def solve(g: Given, work: Work) -> None:
    logits, true = work.let_each("z_#", g.logits), g.true_class_index
    powers = work.steps("exponentials", "u_#", map(exp, logits))
    whole = work.step("exponential_sum", "S", total(powers, over="k"))
    shares = map(sigmoid, logits) if work.slip("separate-sigmoids") else (u / whole for u in powers)
    p = work.steps("probabilities", "p_#", shares)
    work.ask("probabilities", p, points=3)

    scored = g.logits.index(max(g.logits)) if work.slip("loss-of-top-class") else true
    log = log10 if work.slip("base-ten") else ln
    work.ask("loss", work.step("cross_entropy", "L", -log(p[scored])), points=2)

    predicted = work.step("predicted", "p", vector(p))
    target = work.let_vector("y", [int(k == true) for k in range(len(p))])
    slope = target - predicted if work.slip("gradient-reversed") else predicted - target
    gradient = work.step("gradient", "g", slope)
    work.ask("gradient", gradient, points=2)
    others = total(each for k, each in enumerate(gradient) if k != true)

    classes = work.let("K", g.classes or len(p))
    rest = work.step("one_vs_rest", r"N_{\text{OvR}}", classes)
    pairs = classes * (classes - 1) if work.slip("ordered-pairs") else choose(classes, 2)
    work.ask("models", rest, work.step("one_vs_one", r"N_{\text{OvO}}", pairs), points=2)
    work.check("gradient_balance", f"-g_{{{true + 1}}}", others, equals=-gradient[true])
