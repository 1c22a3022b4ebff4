from mlgen.author import Diagram, Draw, Givens, Num, PositiveCount, Work, ceil, floor, maximum

# Kernel and stride.
FIRST_LAYERS = [(3, 1), (5, 1), (7, 1), (3, 2), (5, 2), (7, 2)]
DOWNSAMPLERS = [(2, 2), (3, 2), (4, 2), (3, 3), (5, 3), (4, 4)]
WIDEST_DRAWN = 15


class Given(Givens, frozen=True):
    """`target` is the width to cover with added layers; `dilation` is tried on the last layer."""

    kernels: list[PositiveCount]
    strides: list[PositiveCount]
    target: PositiveCount
    added_kernel: PositiveCount = 3
    dilation: PositiveCount = 2

    def validate(self) -> None:
        self.need_length("kernels", 1, 60)
        self.need_same_length("kernels", "strides")
        self.need("added_kernel", self.added_kernel >= 2, "be 2 or more, or the field cannot grow")


def draw(random: Draw) -> Given:
    middle = random.shuffled([random.choice(DOWNSAMPLERS), (random.choice((3, 5)), 1)])
    first = random.choice(FIRST_LAYERS)
    # At least two strides are above 1, so that everyone has strides to combine.
    last = (random.choice((3, 5)), random.integer(3 - first[1], 2))
    layers = [first, *middle, last]
    kernels, strides = map(list, zip(*layers, strict=True))
    target = random.integer(80, 240, 10)
    return Given(kernels, strides, target, random.choice((3, 5)), random.integer(2, 4))


def solve(g: Given, work: Work) -> None:
    kernels, strides = work.let_each("k_#", g.kernels), work.let_each("s_#", g.strides)
    jumps = work.let_each("j_#", [1], at=[0])
    for stride in strides:
        before = jumps[-1]
        following = work.unless_slip(before * stride, strides_added=before + stride - 1)
        jumps.append(work.step("jumps", "j_#", following))
    work.ask("jump", jumps[-1], points=2)

    def widening(kernel: Num, before: Num, after: Num) -> Num:
        extra = kernel if work.slip("whole-kernel") else kernel - 1
        spacing = after if work.slip("own-stride") else before
        return extra if work.slip("strides-ignored") else extra * spacing

    fields = work.let_each("r_#", [1], at=[0])
    for i, kernel in enumerate(kernels):
        growth = widening(kernel, jumps[i], jumps[i + 1])
        fields.append(work.step("fields", "r_#", fields[-1] + growth))
    if len(kernels) > 1 and g.kernels[0] + (g.kernels[1] - 1) * g.strides[0] <= WIDEST_DRAWN:
        work.figure("cone", lambda: _cone(g))
    work.ask("fields", fields[2:] or fields[1:], points=3)

    gain = work.step(
        "gain", r"\Delta", widening(work.let("k", g.added_kernel), jumps[-1], jumps[-1])
    )
    needed = (work.let("R", g.target) - fields[-1]) / gain
    work.require(needed.value > 1, "the field covers the target, or nearly")
    whole = work.unless_slip(ceil(needed), rounded_down=floor(needed))
    if whole.value < 0:
        whole = maximum(0, whole)
    work.ask("added", work.step("added_layers", "n", whole), points=2)

    dilation, last = work.let("d", g.dilation), kernels[-1]
    span = dilation * last if work.slip("span-multiplied") else dilation * (last - 1) + 1
    span = work.step("span", "k'", span)
    dilated = work.step("dilated_field", "r'", fields[-2] + widening(span, jumps[-2], jumps[-1]))
    work.ask("dilated", dilated, points=2)


def _cone(g: Given) -> Diagram:
    """All that one unit of the second layer sees."""
    (first, second), stride = g.kernels[:2], g.strides[0]
    width = first + (second - 1) * stride
    # Narrow cells, where the stride leaves room for the nodes above them.
    unit = 1 if stride == 1 else 0.7
    diagram = Diagram().grid([range(1, width + 1)], at=(0, 0), width=unit)
    middle = [(unit * ((first - 1) / 2 + i * stride), 2.2) for i in range(second)]
    top = (unit * (width - 1) / 2, 4.0)
    for i, place in enumerate(middle):
        diagram.edge(place, top)
        for cell in range(i * stride, i * stride + first):
            diagram.edge((unit * cell, 0.5), place, stroke="faint" if i else "solid")
    for height, name in ((0, "input"), (2.2, "first"), (4, "second")):
        diagram.caption((-1.4, height), name)
    return diagram.nodes([*middle, top], [""] * (second + 1))
