from mlgen.author import Diagram, Draw, Fraction, Givens, Work, dot, maximum, vector

SUBSCRIPTS = "₁₂₃"
# Any longer number that stood in two answers would link their options in multiple choice.
PLAIN = {digit / 10 for digit in range(10)}


class Given(Givens, frozen=True):
    """`hidden_weights` has a row for each hidden unit."""

    inputs: list[Fraction]
    hidden_weights: list[list[Fraction]]
    hidden_biases: list[Fraction]
    output_weights: list[Fraction]
    output_bias: Fraction
    target: Fraction
    learning_rate: Fraction

    def validate(self) -> None:
        self.need_length("inputs", 1, 6)
        self.need_length("hidden_weights", 1, 10)
        self.need_shape("hidden_weights", len(self.hidden_weights), len(self.inputs))
        self.need_same_length("hidden_weights", "hidden_biases", "output_weights")
        self.need_positive("learning_rate")


def draw(random: Draw) -> Given:
    inputs = [random.sign() * size for size in random.shuffled((1, 2))]
    # Every student has two units on and one off. Odd tenths seldom recur in a gradient.
    sums = random.shuffled([*random.sample(range(3, 20, 2), 2), -random.integer(3, 15)])
    tenths = [(a, b) for a in range(-9, 10) for b in range(-9, 10) if a and b]
    rows, biases = [], []
    for wanted in sums:
        gaps = {row: wanted - row[0] * inputs[0] - row[1] * inputs[1] for row in tenths}
        row = random.choice([row for row, gap in gaps.items() if 1 <= abs(gap) <= 6])
        rows.append([Fraction(weight, 10) for weight in row])
        biases.append(Fraction(gaps[row], 10))
    outgoing = [random.sign() * Fraction(size) for size in random.sample(("0.5", "1.5", "2"), 3)]
    bias = random.sign() * random.decimal("0.1", "0.5", "0.1")
    output = sum((v * max(z, 0) / 10 for v, z in zip(outgoing, sums, strict=True)), bias)
    random.require(output != bias, "the hidden units cancel, so the check reads 0 = 0")
    target = output + random.sign() * random.among("0.4", "0.6", "0.8", "1.2", "1.6")
    random.require(abs(target) <= 3.5, "the target is too large for a standardised one")
    rate = random.among("0.05", "0.1", "0.2")
    return Given(list(map(Fraction, inputs)), rows, biases, outgoing, bias, target, rate)


def solve(g: Given, work: Work) -> None:
    x, w = work.let_vector("x", g.inputs), work.let_matrix("W", g.hidden_weights)
    b, v = work.let_vector("b", g.hidden_biases), work.let_vector("v", g.output_weights)
    c, y = work.let("c", g.output_bias), work.let("y", g.target)
    if max(len(x), len(b)) <= len(SUBSCRIPTS):
        work.figure("network", lambda: _network(g), on_paper=True)

    z = work.step("sums", "z", work.unless_slip(w @ x + b, biases_left_out=w @ x))
    h = work.step("hidden", "h", z if work.slip("no-relu") else vector(maximum(0, a) for a in z))
    output = work.step("output", r"\hat y", dot(v, h) + c)
    work.ask("forward", h, output, points=2)

    squared = (output - y) ** 2
    loss = work.step("loss", "L", work.unless_slip(squared / 2, no_half=squared))
    work.ask("loss", loss, points=1)

    error = work.step("error", "r", work.unless_slip(output - y, error_reversed=y - output))
    outer = work.step("output_gradient", r"\nabla_v L", error * h)
    work.ask("output_gradient", outer, points=2)

    always_on = work.slip("relu-slope-ignored") or work.slip("no-relu")
    gates = work.step("slopes", "s", vector(int(always_on or a > 0) for a in z))
    arriving = [work.unless_slip(error * weight, output_weights_skipped=error) for weight in v]
    passed = [each * s for each, s in zip(arriving, gates, strict=True)]
    delta = work.step("deltas", r"\delta", vector(passed))
    inner = work.step("hidden_gradient", r"\nabla_W L", delta @ x.T)
    work.ask("hidden_gradient", inner, points=3)

    move = delta if work.slip("rate-left-out") else work.let(r"\eta", g.learning_rate) * delta
    updated = work.step("new_biases", "b'", b - move)
    work.ask("update", updated, points=1)

    answers = (h, [output], [loss], outer, inner, updated)
    sizes = [size for each in answers for size in {abs(float(cell)) for cell in each} - PLAIN]
    work.require(len(set(sizes)) == len(sizes), "one number stands in two answers")

    scaled_out = work.step("outgoing_effect", "E", dot(v, outer))
    work.check("incoming_effect", "E", dot(z, delta), equals=scaled_out)


def _network(g: Given) -> Diagram:
    inputs = [f"x{mark}" for mark in SUBSCRIPTS[: len(g.inputs)]]
    hidden = [f"h{mark}" for mark in SUBSCRIPTS[: len(g.hidden_biases)]]
    return Diagram().network([inputs, hidden, ["ŷ"]], [g.hidden_weights, [g.output_weights]])
