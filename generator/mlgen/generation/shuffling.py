"""Choosing each version's order of exercises, and telling the instructor about it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import eq
from string import ascii_uppercase

from mlgen.model.manifest import Manifest, ManifestHeader
from mlgen.model.order import Order
from mlgen.solver.draws import Draw

_CANDIDATES = 60
_REFERENCE = re.compile(r"\b(?:exercise|question|problem)s? \d+|(?:অনুশীলনী|প্রশ্ন) \d+", re.I)


def order_of(header: ManifestHeader, letter: str) -> Order:
    """It does not depend on how many versions there are, nor on any exercise's numbers."""
    if not header.design.shuffle:
        return ()
    starts = [at for at, slot in enumerate(header.slots) if slot.section or not at]
    order: list[int] = []
    for start, end in pairwise([*starts, len(header.slots)]):
        draw, orders = Draw(*header.stream, "order", start), [[*range(start + 1, end + 1)]]
        ring = draw.shuffled(orders[0])
        following = dict(pairwise([*ring, ring[0]]))
        for _ in range(ascii_uppercase.index(letter)):
            orders.append(_next_order(orders, following, draw))
        order += orders[-1]
    return tuple(order) if order != sorted(order) else ()


def _next_order(earlier: list[list[int]], following: dict[int, int], draw: Draw) -> list[int]:
    """Going round one ring puts no exercise in the same place twice, until it is back at A."""
    turned = [following[number] for number in earlier[-1]]
    if len(earlier) < len(turned):
        return turned

    def likeness(order: list[int]) -> tuple[int, int, int]:
        same = [sum(map(eq, order, each)) for each in earlier]
        return same[-1], earlier.count(order), sum(same)

    return min([turned, *(draw.shuffled(turned) for _ in range(_CANDIDATES))], key=likeness)


def shuffle_notices(manifest: Manifest, redrawn: Sequence[int] = ()) -> Iterator[str]:
    header, papers = manifest.header, [paper.header for paper in manifest.current()]
    if not header.design.shuffle:
        return
    if not manifest.is_shuffled:
        yield "Nothing is shuffled. That takes --versions, and two exercises in one section."
        return
    numbers = tuple(range(1, len(header.slots) + 1))
    orders = {each.student.id: each.order or numbers for each in papers}
    listed = [f"{letter} has {', '.join(map(str, each))}" for letter, each in orders.items()]
    yield (
        f"Of version A's exercises, {'; '.join(listed[1:])}. Messages and --redraw use A's "
        "numbers. In responses.csv and points.csv, use those on each student's own paper."
    )
    for number in redrawn:
        places = ", ".join(f"{each.index(number) + 1} on {v}" for v, each in orders.items())
        yield f"Redrew {header.slots[number - 1].family}, which is exercise {places}."
    texts = [header.design.instructions, *(slot.section_text for slot in header.slots)]
    for slot in header.slots:
        texts += [header.questions.get(slot.family, ""), header.questions.get(slot.add, "")]
        texts += [text for _, text in (*slot.phrases, *slot.prompts)]
    if found := _REFERENCE.search("\n".join(texts)):
        yield (
            f"Your text says '{found[0]}', which may be another exercise on each version. Name "
            "it by its title, or give it a section of its own."
        )
