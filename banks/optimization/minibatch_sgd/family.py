from mlgen.author import Draw, Fraction, Givens, Num, PositiveCount, Work, ceil, floor, total


class Given(Givens, frozen=True):
    """`order` numbers the examples from 1. The last three fields describe a larger run, if any."""

    inputs: list[Fraction]
    targets: list[Fraction]
    weight: Fraction
    learning_rate: Fraction
    order: list[PositiveCount]
    batch_size: PositiveCount
    run_examples: PositiveCount | None = None
    run_batch_size: PositiveCount | None = None
    run_epochs: PositiveCount | None = None

    def validate(self) -> None:
        size = len(self.inputs)
        self.need_length("inputs", 1, 30)
        self.need_same_length("inputs", "targets")
        self.need_positive("learning_rate")
        is_order = sorted(self.order) == list(range(1, size + 1))
        self.need("order", is_order, f"hold each number from 1 to {size} once")
        run = {name: getattr(self, f"run_{name}") for name in ("examples", "batch_size", "epochs")}
        for name, value in run.items():
            self.need(f"run_{name}", bool(value) or not any(run.values()), "be given for that run")


def draw(random: Draw) -> Given:
    inputs = random.shuffled([1, 2, 3, random.integer(1, 4)])
    slope = random.integer(2, 4)
    targets = [slope * x + random.integer(-1, 2) for x in inputs]
    weight = slope + random.among(-1, "-0.5", "0.5", 1, "1.5")
    is_moved = all(weight * x != y for x, y in zip(inputs, targets, strict=True))
    random.require(is_moved, "an example is fitted already")
    batch = random.choice((32, 64, 128, 256))
    examples = random.integer(2000, 30_000, 500)
    random.require(examples % batch > 0, "there is no short batch")
    return Given(
        inputs=list(map(Fraction, inputs)),
        targets=list(map(Fraction, targets)),
        weight=weight,
        learning_rate=random.among("0.04", "0.1"),
        order=random.shuffled([1, 2, 3, 4]),
        batch_size=2,
        run_examples=examples,
        run_batch_size=batch,
        run_epochs=random.choice((3, 5, 8, 10, 12, 20)),
    )


def solve(g: Given, work: Work) -> None:
    x, y = work.let_each("x_#", g.inputs), work.let_each("y_#", g.targets)
    start, rate = work.let("w_0", g.weight), work.let(r"\eta", g.learning_rate)

    def slope(i: int, weight: Num) -> Num:
        own = (weight * x[i] - y[i]) * x[i]
        return 2 * own if work.slip("half-ignored") else own

    def mean(terms: list[Num]) -> Num:
        if len(terms) == 1:
            return total(terms)
        return total(terms) if work.slip("summed") else total(terms) / len(terms)

    gradients = work.steps("gradients", "g_#", [slope(i, start) for i in range(len(x))])
    work.ask("gradients", gradients, points=2)

    full = work.step("full_gradient", r"\bar g", mean(gradients))
    work.require(full.value != 0, "the weight is the best already")
    after_full = work.step("full_weight", "w_F", start - rate * full)
    after_one = work.step("single_weight", "w_S", start - rate * gradients[g.order[0] - 1])
    work.ask("extremes", after_full, after_one, points=2)

    weights: list[Num] = []
    weight = start
    for first in range(0, len(x), g.batch_size):
        batch = [number - 1 for number in g.order[first : first + g.batch_size]]
        has_moved = bool(weights) and not work.slip("stale-weight")
        terms = [slope(i, weight) if has_moved else gradients[i] for i in batch]
        gradient = work.step("batch_gradients", "G_#", mean(terms))
        work.require(gradient.value != 0, "a batch leaves the weight where it was")
        weights.append(weight := work.step("batch_weights", "w_#", weight - rate * gradient))
    work.ask("epoch", weights, points=3)

    if not (g.run_examples and g.run_batch_size and g.run_epochs):
        return
    whole = floor if work.slip("short-batch-dropped") else ceil
    batches = whole(work.let("N", g.run_examples) / work.let("B", g.run_batch_size))
    each_epoch = work.step("epoch_updates", "U", batches)
    updates = work.step("all_updates", "T", work.let("E", g.run_epochs) * each_epoch)
    work.ask("updates", each_epoch, updates, points=2)
