"""Finding numbers for a version whose answers would not be right on the other versions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from mlgen.model.acceptance import accepts
from mlgen.model.exercise import Blank, Exercise, Json

# A part's name, and the place of a box in it.
Box = tuple[str, int]
Boxes = dict[Box, Blank]
Variant = TypeVar("Variant")

# The search ends after this many that are no better, unless a neighbour has an answer that varies.
_PATIENCE = 12


class OtherVersion(NamedTuple):
    boxes: Boxes
    is_neighbour: bool


def numeric_boxes(parts: Iterable[tuple[str, Sequence[Blank]]]) -> Boxes:
    """A number that is set as multiple choice counts as that number."""
    boxes = {}
    for name, blanks in parts:
        for place, blank in enumerate(blanks):
            if blank.is_lettered:
                number = next(each.number for each in blank.options if each.value == blank.answer)
                boxes[name, place] = Blank("number", "", number, _no_width(number), "")
            elif blank.is_numeric:
                boxes[name, place] = blank
    return boxes


def _no_width(value: Json) -> Json:
    return [*map(_no_width, value)] if isinstance(value, list) else 0


def boxes_of(exercise: Exercise) -> Boxes:
    return numeric_boxes((part.name, part.blanks) for part in exercise.parts)


def shared(one: Boxes, other: Boxes) -> set[Box]:
    """Where either's answer would be right on the other."""
    pairs = ((box, one[box], other[box]) for box in one.keys() & other.keys())
    return {box for box, a, b in pairs if accepts(a, b.answer) or accepts(b, a.answer)}


def least_shared(
    others: Sequence[OtherVersion],
    boxes_in: Callable[[Variant], Boxes],
    variants: Iterator[Variant],
) -> Variant:
    """The first that shares fewest answers with its neighbours, and then with all the versions."""
    if not any(each.boxes for each in others):
        return next(variants)
    tried: list[tuple[int, int, int, Variant]] = []
    unvarying: set[Box] = set()
    for count, variant in enumerate(variants):
        boxes = boxes_in(variant)
        found = [(shared(boxes, each.boxes), each.is_neighbour) for each in others]
        near = {box for same, is_neighbour in found if is_neighbour for box in same}
        unvarying = unvarying & near if count else near
        tried.append((len(near), sum(len(same) for same, _ in found), count, variant))
        with_neighbours, with_all, since, _ = min(tried)
        if not with_all or (with_neighbours == len(unvarying) and count - since >= _PATIENCE):
            break
    return min(tried)[-1]
