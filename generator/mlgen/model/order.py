"""The order of a shuffled version's exercises. Version A has the exam's own, and is the standard.

An order lists, for each exercise of a paper in turn, its number on version A. It is empty where
that is the number which the paper prints.
"""

import re
from collections.abc import Iterable, Sequence
from typing import TypeVar

Order = tuple[int, ...]
Item = TypeVar("Item")

_EXERCISE = re.compile(r"\d+")


def in_standard_order(items: Sequence[Item], order: Order) -> list[Item]:
    """From one item for each exercise of the paper."""
    return [items[order.index(number)] for number in sorted(order)] if order else list(items)


def standard_label(label: str, order: Order) -> str:
    """What version A calls the paper's exercise `2`, part `2b` or column `2b.1`."""
    return _EXERCISE.sub(lambda found: str(order[int(found[0]) - 1]), label, 1) if order else label


def all_labels(papers: Iterable[Iterable[str]]) -> list[str]:
    """The parts or columns that any of the papers has, so that each paper's are in its order."""

    def place(label: str) -> list[str]:
        return [each.zfill(4) for each in re.findall(r"\d+|[a-z]", label)]

    return sorted({label for labels in papers for label in labels}, key=place)
