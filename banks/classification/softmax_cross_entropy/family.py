from mlgen.author import (
    Count,
    Draw,
    Fraction,
    Givens,
    Num,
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

# Beyond this, the exponentials are taken after subtracting the largest logit.
LARGEST_EXPONENT = 50


class Given(Givens, frozen=True):
    """The index counts from 0. The last part counts models for `classes`, trained `folds` times."""

    logits: list[Fraction]
    true_class_index: Count
    classes: PositiveCount | None = None
    folds: PositiveCount = 1

    def validate(self) -> None:
        self.need_length("logits", 2, 20)
        spread = max(self.logits) - min(self.logits)
        self.need("logits", spread <= 2 * LARGEST_EXPONENT, "lie within 100 of each other")
        last = len(self.logits) - 1
        self.need("true_class_index", self.true_class_index <= last, f"be from 0 to {last}")
        self.need("classes", self.classes != 1, "be 2 or more")


def draw(random: Draw) -> Given:
    logits = [Fraction(tenths, 10) for tenths in random.sample(range(-10, 26), 3)]
    # The model errs, so that a loss taken from the likeliest class is wrong.
    true = random.choice([k for k, z in enumerate(logits) if z < max(logits)])
    return Given(logits, true, random.integer(6, 30), random.choice((4, 5, 8, 10)))


def solve(g: Given, work: Work) -> None:
    logits, true = work.let_each("z_#", g.logits), g.true_class_index
    is_shifted = max(map(abs, g.logits)) > LARGEST_EXPONENT
    work.fact("is_shifted", is_shifted)
    exponents = [z - max(g.logits) for z in logits] if is_shifted else logits
    powers = work.steps("exponentials", "u_#", map(exp, exponents))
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
    work.fact("classes", classes)

    def trainings(models: Num) -> Num:
        return work.let("F", g.folds) * models if g.folds > 1 else models

    if classes.value == 2:
        work.step("one_vs_rest", "N", trainings(classes - 1))
        work.leave_out("models", "two_classes")
    else:
        rest = work.step("one_vs_rest", r"N_{\text{OvR}}", trainings(classes))
        pairs = work.unless_slip(choose(classes, 2), ordered_pairs=classes * (classes - 1))
        duels = work.step("one_vs_one", r"N_{\text{OvO}}", trainings(pairs))
        work.ask("models", rest, duels, points=2)
    work.check("gradient_balance", r"-g_{\text{true}}", others, equals=-gradient[true])
