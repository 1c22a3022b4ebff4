"""The paper does not print its own answers, nor words that tell them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import prod
from string import ascii_lowercase

from scipy.special import bdtrc

from mlgen.checks.boxes import Box
from mlgen.checks.given_columns import GivenColumns
from mlgen.checks.printed_numbers import figures_printed, printed_numbers
from mlgen.families.exercise_builder import Composer
from mlgen.families.story_names import draw_story_names
from mlgen.families.variant import Variant
from mlgen.languages import ENGLISH

_WORDED = 100
# A pattern counts only if chance would give it less often than this.
_COINCIDENCE = 1e-6
_MOST_ABOVE_CHANCE = 0.2
# For an answer that is printed to three or more figures.
_MOST_PRECISE = 0.04
_OTHERS_COMPARED = 5


class Passage:
    """One place on the paper, such as a prompt, in each of the worded variants."""

    def __init__(self, name: str, after: tuple[int, int], texts: Sequence[str]) -> None:
        self.name, self._after, self.texts = name, after, texts
        self.numbers = [list(printed_numbers(text)) for text in texts]

    def follows(self, box: Box) -> bool:
        return self._after > (box.part, box.place)


def giveaway_faults(
    boxes: Sequence[Box], columns: GivenColumns, variants: Sequence[Variant]
) -> Iterator[str]:
    variants = variants[:_WORDED]
    names = draw_story_names("check", language=ENGLISH)
    papers = [list(_places(Composer(variant, names))) for variant in variants]
    passages = [
        Passage(name, after, [paper[index][2] for paper in papers])
        for index, (name, after, _) in enumerate(papers[0])
    ]
    stories = [variant.story for variant in variants]
    givens = [columns.sizes_in(row) for row in range(len(variants))]
    for box in boxes:
        for passage in passages:
            if not box.is_decision:
                yield from _printed(box, passage, stories, givens)
            elif passage.follows(box):
                yield from _told(box, passage, stories)


def _places(composer: Composer) -> Iterator[tuple[str, tuple[int, int], str]]:
    """Each text, with the part and box before which it stands."""
    statement, formulas, parts = composer.question_texts()
    yield "the statement", (-1, 0), statement
    yield "the formula box", (len(parts), 0), formulas
    for part, (prompt, blanks) in enumerate(parts):
        letter = ascii_lowercase[part]
        yield f"the prompt of part ({letter})", (part, -1), prompt
        for place, blank in enumerate(blanks):
            text = " ".join([blank.label, *(option.text for option in blank.options)])
            yield f"the words of part ({letter}), box {place + 1}", (part, place), text


def _printed(
    box: Box, passage: Passage, stories: Sequence[str], givens: Sequence[set[float]]
) -> Iterator[str]:
    if not any(passage.numbers):
        return
    numbers = passage.numbers
    if not passage.follows(box):  # a given that is also the answer is a free mark
        pairs = zip(numbers, givens, strict=True)
        numbers = [[each for each in row if each[0] not in known] for row, known in pairs]
    size = len(numbers)
    own = [figures_printed(box.blanks[row], numbers[row]) for row in range(size)]
    hits = sum(figures is not None for figures in own)
    if sum((figures or 0) >= 3 for figures in own) <= _MOST_PRECISE * size:
        if hits <= _MOST_ABOVE_CHANCE * size:
            return
        # Small whole numbers coincide, and more so within a story.
        others = [
            figures_printed(box.blanks[row], numbers[other]) is not None
            for row in range(size)
            for other in _next_alike(row, stories)
        ]
        chance = (sum(others) + 1) / (len(others) + 2)
        if (
            hits / size - chance <= _MOST_ABOVE_CHANCE
            or bdtrc(hits - 1, size, chance) > _COINCIDENCE
        ):
            return
    yield (
        f"{box}: the answer is printed in {passage.name} in {hits / size:.0%} of variants; "
        "reword it, or give that part numbers of its own"
    )


def _next_alike(row: int, stories: Sequence[str]) -> list[int]:
    later = [*range(row + 1, len(stories)), *range(row)]
    return [other for other in later if stories[other] == stories[row]][:_OTHERS_COMPARED]


def _told(box: Box, passage: Passage, stories: Sequence[str]) -> Iterator[str]:
    """Words that go with one option only, in more variants than the story can explain."""
    cases = list(zip(stories, box.answers, strict=False))
    in_story, with_answer = Counter(stories), Counter(cases)
    rows_with: defaultdict[str, list[int]] = defaultdict(list)
    for row, text in enumerate(passage.texts):
        for pair in dict.fromkeys(pairwise(["", *text.split()])):
            rows_with[" ".join(pair).strip()].append(row)
    for words, rows in sorted(rows_with.items(), key=lambda each: -len(each[1])):
        chance = prod(with_answer[cases[row]] / in_story[stories[row]] for row in rows)
        if len({box.answers[row] for row in rows}) == 1 and chance < _COINCIDENCE:
            yield (
                f"{box}: the words '{words}' in {passage.name} tell the answer in "
                f"{len(rows) / len(cases):.0%} of variants; use the same words whatever the answer"
            )
            return
