"""No answer box can be filled by copying a given or another box, or with one constant."""

from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec
import numpy as np

from mlgen.checks.boxes import Box
from mlgen.checks.given_columns import GivenColumns
from mlgen.families.variant import identity
from mlgen.model.acceptance import is_within
from mlgen.model.exercise import Json

# A half, and two standard errors of a class, so that an even split between two answers passes.
_MOST_FREE = 0.53
_MOST_MISTAKEN = 0.35
# A vector that is accepted in few of this many variants is not tried on the rest.
_FIRST_TRIED = 40
_COMMONEST_TRIED = 3
_MEND = "draw so that it seldom is, or ask for something that takes work"


def free_mark_faults(boxes: Sequence[Box], givens: GivenColumns) -> Iterator[str]:
    for index, box in enumerate(boxes):
        if box.is_decision:
            continue
        ways = _free_numbers if box.is_number else _free_vectors
        # Of equal shares, the first is the plainest explanation.
        share, response = max(ways(box, boxes[:index], givens), key=lambda way: way[0])
        if share > _MOST_FREE:
            yield f"{box}: {response} is accepted in {share:.0%} of variants; {_MEND}"
        elif box.is_number:
            yield from _mistaken_for_later(box, boxes[index + 1 :])


def _free_numbers(
    box: Box, earlier: Sequence[Box], givens: GivenColumns
) -> Iterator[tuple[float, str]]:
    middles, widths = box.ranges
    lows, highs = np.sort(middles - widths), np.sort(middles + widths)
    # The most ranges overlap at the start of one of them.
    covering = np.searchsorted(lows, lows, "right") - np.searchsorted(highs, lows, "left")
    constant = np.median(middles[is_within(lows[covering.argmax()], middles, widths * 1.001)])
    yield covering.max() / len(lows), f"the constant {constant:.4g}"
    copies = givens.numbers | givens.summaries
    copies |= {str(each): np.array(each.answers, float) for each in earlier if each.is_number}
    for name, values in copies.items():
        yield is_within(values, middles, widths).mean(), f"a copy of {name}"


def _free_vectors(
    box: Box, earlier: Sequence[Box], givens: GivenColumns
) -> Iterator[tuple[float, str]]:
    responses: dict[str, list[Json]] = {
        f"the constant {text.decode()}": [msgspec.json.decode(text)] * len(box.answers)
        for text, _ in Counter(map(identity, box.answers)).most_common(_COMMONEST_TRIED)
    }
    copies = givens.lists | {str(each): each.answers for each in earlier}
    responses |= {f"a copy of {name}": values for name, values in copies.items()}
    for name, values in responses.items():
        share = box.share_accepted(values[:_FIRST_TRIED])
        yield box.share_accepted(values) if share > _MOST_FREE / 2 else share, name


def _mistaken_for_later(box: Box, later: Sequence[Box]) -> Iterator[str]:
    """As where an approximation is asked for, and the exact value of the next part passes too."""
    for other in (each for each in later if each.is_number and each.part > box.part):
        values = np.array(other.answers, float)
        share = (is_within(values, *box.ranges) & (values != box.answers)).mean()
        if share > _MOST_MISTAKEN:
            yield (
                f"{box}: the different answer of {other} is accepted in {share:.0%} of variants; "
                "require the two to be further apart"
            )
