"""What a grid's heading calls a part's rubric. The number rises when a letter changes meaning."""

from collections import defaultdict
from difflib import SequenceMatcher
from functools import lru_cache

from mlgen.model.manifest import Manifest
from mlgen.model.paper import Slot

# Two wordings that share this much are one item's, if neither has another such match.
_REWORDED = 0.8
# The items' texts in one edition, by the paper's owner, since numbers and pools make them differ.
_Texts = dict[tuple[str, str], tuple[str, ...]]


class RubricNumbers:
    def __init__(self, manifest: Manifest) -> None:
        found = defaultdict[str, defaultdict[str, _Texts]](lambda: defaultdict(dict))
        for paper in (*manifest.superseded, *manifest.current()) if manifest.superseded else ():
            owner = paper.header.role, paper.header.student.id.casefold()
            for slot, exercise in zip(paper.header.slots, paper.read().exercises, strict=True):
                for part in (each for each in exercise.parts if each.marking_rubric):
                    texts = tuple(item.text for item in part.marking_rubric)
                    found[slot.question_id(part.name)][_edition(slot)][owner] = texts
        self._numbers = {question: _numbered(editions) for question, editions in found.items()}

    def of(self, slot: Slot, part_name: str) -> int:
        numbers = self._numbers.get(slot.question_id(part_name), {})
        return numbers.get(_edition(slot)) or max(numbers.values(), default=1)


def _edition(slot: Slot) -> str:
    """Of the file that holds its rubrics."""
    return slot.add_edition or slot.edition


def _numbered(editions: dict[str, _Texts]) -> dict[str, int]:
    numbers, number = dict[str, int](), 1
    for edition, texts in editions.items():
        alike = [editions[each] for each in numbers if numbers[each] == number]
        number += not all(_keeps_letters(each, texts) for each in alike)
        numbers[edition] = number
    return numbers


def _keeps_letters(before: _Texts, after: _Texts) -> bool:
    pairs = {(before[owner], after[owner]) for owner in before.keys() & after.keys()}
    kept = (item_moves(old, new).get(at) == at for old, new in pairs for at in range(len(old)))
    return bool(pairs) and all(kept)


@lru_cache(maxsize=1024)
def item_moves(before: tuple[str, ...], after: tuple[str, ...]) -> dict[int, int]:
    """An item is known by its text, and items with one text by their order."""
    moves, free = {}, dict(enumerate(after))
    for old, text in enumerate(before):
        if (new := next((at for at, each in free.items() if each == text), None)) is not None:
            moves[old] = new
            del free[new]
    alike = [
        (old, new)
        for old, text in enumerate(before)
        for new, other in free.items()
        if old not in moves and SequenceMatcher(None, text, other, False).ratio() >= _REWORDED
    ]
    olds, news = [old for old, _ in alike], [new for _, new in alike]
    return moves | {old: new for old, new in alike if olds.count(old) == news.count(new) == 1}
