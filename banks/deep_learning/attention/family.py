from mlgen.author import (
    Draw,
    Fraction,
    Givens,
    PositiveCount,
    Work,
    choose,
    dot,
    exp,
    num,
    sqrt,
    total,
    vector,
    weighted_sum,
    written,
)

LARGEST_SCORE = 100


class Given(Givens, frozen=True):
    """The query belongs to the token at `position`, which counts from 1."""

    query: list[Fraction]
    keys: list[list[Fraction]]
    values: list[list[Fraction]]
    position: PositiveCount
    context_length: PositiveCount = 128

    def validate(self) -> None:
        self.need_length("query", 1, 8)
        self.need_length("keys", 1, 16)
        self.need_shape("keys", len(self.keys), len(self.query))
        self.need_same_length("keys", "values")
        self.need("values", 1 <= len(self.values[0]) <= 8, "have 1 to 8 numbers in each row")
        self.need_shape("values", len(self.keys), len(self.values[0]))
        self.need("position", self.position <= len(self.keys), f"be from 1 to {len(self.keys)}")
        products = [sum(q * k for q, k in zip(self.query, key, strict=True)) for key in self.keys]
        self.need(
            "keys",
            all(each**2 <= LARGEST_SCORE**2 * len(self.query) for each in products),
            f"give, with 'query', scaled scores from -{LARGEST_SCORE} to {LARGEST_SCORE}",
        )


def draw(random: Draw) -> Given:
    query = [random.sign() * size for size in random.shuffled(map(Fraction, (1, 1, 2)))]

    def key_for(product: int) -> list[Fraction]:
        keys = [(a, b, c) for a in range(-2, 3) for b in range(-2, 3) for c in range(-2, 3)]
        q_1, q_2, q_3 = map(int, query)
        fitting = [k for k in keys if q_1 * k[0] + q_2 * k[1] + q_3 * k[2] == product]
        return list(map(Fraction, random.choice(fitting)))

    keys = [key_for(product) for product in random.sample((-2, -1, 1, 2, 3, 4), 4)]
    columns = [random.sample(map(Fraction, range(-2, 6)), 4) for _ in range(2)]
    values = [list(row) for row in zip(*columns, strict=True)]
    return Given(query, keys, values, 3, random.choice((16, 20, 32, 40, 50, 64, 100, 128, 256)))


def solve(g: Given, work: Work) -> None:
    q, d, tokens = work.let_vector("q", g.query), work.let("d_k", len(g.query)), len(g.keys)
    scale = work.unless_slip(sqrt(d), no_root=d)
    with work.table("score_table", index="j"):
        work.steps("tokens", "j", range(1, tokens + 1))
        products = [written(r"q \cdot k_j", dot(q, vector(k))) for k in g.keys]
        dots = work.steps("products", "r_#", products)
        scaled = work.unless_slip([r / scale for r in dots], unscaled=dots)
        scores = work.steps("scores", "s_#", scaled)
    work.ask("scores", scores, points=2)

    powers = work.steps("exponentials", "u_#", map(exp, scores))
    visible, hidden = powers[: g.position], powers[g.position :]
    seen = work.unless_slip(visible, masked_with_zero=visible + [exp(0)] * len(hidden))
    # The first token would be left with nothing to attend to.
    if g.position > 1 and work.slip("self-masked"):
        seen = visible[:-1]
    summed = work.unless_slip(seen, masked_after_softmax=powers)
    whole = work.step("visible_sum", "Z", total(summed))
    shares = [u / whole for u in seen] + [num(Fraction(0))] * (tokens - len(seen))
    weights = work.step("weights", r"\alpha", vector(shares))
    work.ask("weights", weights, points=3)

    reach = work.unless_slip(g.position, masked_with_zero=tokens)
    mixed = work.unless_slip(list(weights), scores_as_weights=scores)[:reach]
    entries = [
        written(rf"\sum_j \alpha_j v_{{j{i}}}", weighted_sum(mixed, column))
        for i, column in enumerate(zip(*g.values[:reach], strict=True), 1)
    ]
    output = work.steps("output", "o_#", entries)
    work.require(all(abs(float(each)) > 0.1 for each in output), "an output nearly cancels")
    work.ask("output", output, points=2)

    unmasked = powers[-1] / work.unless_slip(total(powers, over="j"), old_sum=whole)
    work.ask("unmasked", work.step("unmasked_weight", r"\beta", unmasked), points=1)

    n = work.let("n", g.context_length)
    pairs = work.unless_slip(choose(n, 2) + n, diagonal_left_out=choose(n, 2))
    work.ask("pairs", work.step("visible_pairs", "M", pairs), points=1)
    work.check("weight_sum", r"\sum_j \alpha_j", total(weights), equals=1)
