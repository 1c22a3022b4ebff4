from itertools import compress
from math import log

from mlgen.author import (
    Count,
    Decision,
    Draw,
    Fraction,
    Givens,
    Num,
    PositiveCount,
    Work,
    argmax,
    has_one_largest,
    in_any_order,
    num,
    product,
    total,
    vector,
    written,
)

CLASSES = "ABCDEF"
VERDICTS = ("first", "second", "third", "fourth", "fifth", "sixth")
# The training documents in all, and how many of them may be of the first class.
DOCUMENTS, FIRST_DOCUMENTS = 40, (12, 14, 16, 24, 26, 28)
OTHER_SMOOTHINGS = ("0.2", "0.4", "3", "5")


class Given(Givens, frozen=True):
    """`word_counts` has a row for each class; `message` counts the same words.

    The last part tries `other_smoothing` in place of `smoothing`.
    """

    documents: list[PositiveCount]
    word_counts: list[list[Count]]
    message: list[Count]
    smoothing: Fraction = Fraction(1)
    other_smoothing: Fraction = Fraction(0)

    def validate(self) -> None:
        self.need_length("documents", 2, len(CLASSES))
        self.need_length("message", 2, 40)
        self.need_shape("word_counts", len(self.documents), len(self.message))
        self.need("word_counts", all(map(any, self.word_counts)), "have a word in each class")
        self.need("message", 1 <= sum(self.message) <= 30, "hold 1 to 30 words in all")
        self.need("message", sum(map(bool, self.message)) <= 12, "hold at most 12 different words")
        self.need_non_negative("smoothing", "other_smoothing")
        possible = any(all(compress(row, self.message)) for row in self.word_counts)
        self.need(
            "smoothing",
            possible or self.smoothing > 0,
            "be above 0 when each class lacks a word of the message, or all scores are 0",
        )


def draw(random: Draw) -> Given:
    # Words 0 and 1 lean to the first class, and words 3 and 4 to the second.
    unseen = random.choice((0, 1, 3, 4))
    rows = []
    for own, size in zip(((0, 1), (3, 4)), random.sample((20, 25, 35), 2), strict=True):
        row = [random.integer(2, 5) if word == 2 else random.integer(1, 3) for word in range(5)]
        if unseen not in own:
            row[unseen] = 0
        left = size - sum(count for word, count in enumerate(row) if word not in own)
        row[own[0]], row[own[1]] = random.split(left, 2, least=4)
        rows.append(row)
    # A word that leans the other way keeps the verdict open.
    rival = random.choice((3, 4) if unseen < 2 else (0, 1))
    third = random.choice([word for word in range(5) if word not in (unseen, rival)])
    message = [int(word in (unseen, rival, third)) for word in range(5)]
    message[random.choice((rival, rival, third))] = 2
    # The verdict must change with the smoothing often enough that it cannot be copied.
    choices = [
        (first, Fraction(alpha))
        for first in FIRST_DOCUMENTS
        for alpha in OTHER_SMOOTHINGS
        if _changes_verdict(first, rows, message, float(alpha))
    ]
    if not choices or random.chance(0.3):
        choices = [(random.choice(FIRST_DOCUMENTS), random.among(*OTHER_SMOOTHINGS))]
    first, other = random.choice(choices)
    return Given([first, DOCUMENTS - first], rows, message, other_smoothing=other)


def _changes_verdict(first: int, rows: list[list[int]], message: list[int], alpha: float) -> bool:
    def log_odds(added: float) -> float:
        a, b = (
            sum(
                x * log((n + added) / (sum(row) + added * len(row)))
                for n, x in zip(row, message, strict=True)
            )
            for row in rows
        )
        return log(first / (DOCUMENTS - first)) + a - b

    # The margin keeps the last bits of a logarithm from deciding.
    return log_odds(1) * log_odds(alpha) < -1e-6


def solve(g: Given, work: Work) -> None:
    alpha, vocabulary = work.let(r"\alpha", g.smoothing), work.let("V", len(g.message))
    names = CLASSES[: len(g.documents)]
    used = [word for word, times in enumerate(g.message) if times]
    counts = [
        work.let_each(f"n_{{{c}#}}", row) for c, row in zip(names, g.word_counts, strict=True)
    ]
    sums = [
        written(rf"\sum_j n_{{{c}j}}", total(row)) for c, row in zip(names, counts, strict=True)
    ]
    sizes = work.steps("sizes", "N_#", sums, at=names)
    added = work.unless_slip(alpha * vocabulary, one_added_below=alpha)
    padded = sizes if work.slip("nothing-added-below") else [size + added for size in sizes]
    below = work.steps("denominators", "Z_#", padded, at=names)
    chances = [
        vector((row[j] + alpha) / z for j in used) for row, z in zip(counts, below, strict=True)
    ]
    thetas = [
        work.step("likelihoods", r"\theta_#", each, at=c, fraction=True)
        for c, each in zip(names, chances, strict=True)
    ]
    work.ask("likelihoods", thetas, points=3)

    documents = work.let_each("D_#", g.documents, names)
    basis = work.unless_slip(documents, prior_from_words=sizes)
    priors = work.steps("priors", "P(#)", [each / total(basis) for each in basis], at=names)
    repeats = [1 if work.slip("repeat-ignored") else g.message[j] for j in used]

    def score(c: int, chances: list[Num]) -> Num:
        powers = [p if times == 1 else p**times for p, times in zip(chances, repeats, strict=True)]
        result = product(powers if work.slip("prior-left-out") else [priors[c], *powers])
        return written(rf"P({names[c]}) \prod_j P(w_j \mid {names[c]})^{{x_j}}", result)

    scores = work.steps(
        "scores",
        "S_#",
        [in_any_order(score(c, [*each])) for c, each in enumerate(thetas)],
        at=names,
    )
    work.ask("scores", scores, points=3)

    own, *others = scores
    whole = work.unless_slip(total(scores), odds=total(others))
    posterior = work.step("posterior", r"P(A \mid x)", own / whole)
    work.require(0.03 < posterior.value < 0.97, "the verdict is lopsided")
    work.ask("posterior", posterior, _verdict(work, "verdict", scores), points=2)

    work.fact("has_unseen_word", not all(row[j] for row in g.word_counts for j in used))
    if g.other_smoothing == g.smoothing:
        work.leave_out("unsmoothed", "same_smoothing")
    else:
        other = work.let(r"\alpha'", g.other_smoothing)
        if g.other_smoothing:
            counts = [[n + other for n in row] for row in counts]
            padded = [size + other * vocabulary for size in sizes]
            sizes = work.steps("other_denominators", "Z'_#", padded, at=names)
        rescored = [score(c, [row[j] / sizes[c] for j in used]) for c, row in enumerate(counts)]
        other_scores = work.steps("raw_scores", "R_#", rescored, at=names)
        work.ask("unsmoothed", _verdict(work, "raw_verdict", other_scores), points=1)

    rest = total((num(n) + alpha) / below[0] for n in g.word_counts[0])
    work.check(
        "whole", r"\sum_j P(w_j \mid A)", written(r"\sum_j (n_{Aj} + \alpha) / Z_A", rest), equals=1
    )


def _verdict(work: Work, name: str, scores: list[Num]) -> Decision:
    is_clear = has_one_largest(scores)
    work.require(is_clear, "the scores tie")
    winner = VERDICTS[argmax(scores)] if is_clear else "tie"
    return work.decide(name, winner, [*VERDICTS[: len(scores)], "tie"])
