from mlgen.author import (
    Diagram,
    Draw,
    Fraction,
    Givens,
    Num,
    Work,
    either,
    exp,
    product,
    sigmoid,
    tanh,
    total,
)

# Past this, tanh is 1 to so many places that its slope cannot be worked from printed states.
LARGEST_INPUT = 10
SUBSCRIPTS = "₀₁₂₃₄"


class Given(Givens, frozen=True):
    inputs: list[Fraction]
    input_weight: Fraction
    recurrent_weight: Fraction
    target: Fraction
    bias: Fraction = Fraction(0)
    initial_state: Fraction = Fraction(0)

    def validate(self) -> None:
        self.need_length("inputs", 1, 20)
        reach = max(abs(self.input_weight * x + self.bias) for x in self.inputs)
        self.need(
            "inputs",
            reach + abs(self.recurrent_weight) * max(Fraction(1), abs(self.initial_state))
            <= LARGEST_INPUT,
            "keep |input_weight * x + bias| + |recurrent_weight| * max(1, |initial_state|) "
            f"at most {LARGEST_INPUT}, or tanh saturates",
        )


def draw(random: Draw) -> Given:
    inputs = [Fraction(halves, 2) for halves in random.sample((-3, -2, -1, 1, 2, 3), 3)]
    weight, recurrent = (
        random.decimal("0.2", "0.7", "0.1"),
        random.among("0.6", "0.8", "1.2", "1.4", "1.5"),
    )
    sign = 1 if random.story == "review" else random.sign()
    target = Fraction(random.sign(), 1 if random.story == "review" else 2)
    bias, start = (random.sign() * random.decimal("0.1", most, "0.1") for most in ("0.3", "0.5"))
    return Given(inputs, weight, sign * recurrent, target, bias, start)


def solve(g: Given, work: Work) -> None:
    w, u = work.let("w", g.input_weight), work.let("u", g.recurrent_weight)
    b, y, last = work.let("b", g.bias), work.let("y", g.target), len(g.inputs)
    if last < len(SUBSCRIPTS):
        work.figure("unrolled", lambda: _unrolled(last), on_paper=True)

    def squash(a: Num) -> Num:
        if work.slip("sigmoid-for-tanh"):
            return sigmoid(a)
        return either(tanh(a), (exp(2 * a) - 1) / (exp(2 * a) + 1))

    (initial,) = work.let_each("h_#", [g.initial_state], at=[0])
    h = [initial]
    with work.table("forward", index="t"):
        for t, x in enumerate(work.let_each("x_#", g.inputs), 1):
            work.steps("times", "t", [t])
            before = work.unless_slip(h[-1], state_not_carried=initial)
            a = work.step("sums", "a_#", w * x + u * before + b)
            h.append(work.step("states", "h_#", squash(a)))
    states = h[1:]
    work.require(all(0.05 < abs(float(each)) < 0.93 for each in h), "a state is tiny or saturated")
    work.ask("states", states, points=3)

    outputs = map(tanh, states) if work.slip("tanh-twice") else states
    slopes = [
        each * (1 - each) if work.slip("sigmoid-for-tanh") else 1 - each**2 for each in outputs
    ]
    s = work.steps("slopes", "s_#", slopes)
    links = u if work.slip("weight-once") else u**last
    chain = links if work.slip("slopes-left-out") else product([links, *s])
    carried = work.step("state_gradient", rf"\partial h_{{{last}}} / \partial h_0", chain)
    work.ask("state_gradient", carried, points=2)

    work.require(abs(float(h[-1] - y)) > 0.2, "the error is too small to pass back")
    deltas = [work.step("deltas", r"\delta_#", (h[-1] - y) * s[-1], at=last)]
    for t in range(last - 1, 0, -1):
        deltas.append(work.step("deltas", r"\delta_#", deltas[-1] * u * s[t - 1], at=t))
    work.ask("deltas", deltas, points=2)

    multiplied = work.unless_slip(h[:-1], current_state=states)
    terms = [delta * state for delta, state in zip(reversed(deltas), multiplied, strict=True)]
    summed = terms[-1] if work.slip("last-step-only") else total(terms)
    gradient = work.step("weight_gradient", r"\partial L / \partial u", summed)
    work.ask("weight_gradient", gradient, points=2)

    start = work.step("start_gradient", r"\partial L / \partial h_0", u * deltas[-1])
    work.check("by_chain", r"\partial L / \partial h_0", (h[-1] - y) * carried, equals=start)


def _unrolled(steps: int) -> Diagram:
    diagram = Diagram().nodes([(0, 0)], ["h₀"])
    for t in range(1, steps + 1):
        state, source = (2.6 * t, 0), (2.6 * t, -2.3)
        diagram.edge((2.6 * (t - 1), 0), state, "u").edge(source, state, "w")
        diagram.nodes([state, source], [f"h{SUBSCRIPTS[t]}", f"x{SUBSCRIPTS[t]}"])
    loss = (2.6 * steps + 2, 0)
    return diagram.edge((2.6 * steps, 0), loss).nodes([loss], ["L"], "light")
