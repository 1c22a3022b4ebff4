"""Answers to another paper follow from that paper's numbers, and from no work on one's own."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from mlgen.model.marks import BlankMark, PartMark


def without_follow_through(
    parts: Sequence[PartMark], elsewhere: Sequence[PartMark], typed: Mapping[str, str]
) -> list[PartMark]:
    """`elsewhere` is `typed`, marked on the other paper. An exercise that fits better is spared."""
    own, other = _right_answers(parts), _right_answers(elsewhere)

    def bare(part: PartMark) -> PartMark:
        number = part.label[:-1]
        lost = [b for b in part.blanks if _is_credited(b) and b.typed == typed.get(b.column)]
        if not lost or own[number] > other[number]:
            return part
        blanks = [
            replace(each, verdict="wrong", note="", credit=0) if each in lost else each
            for each in part.blanks
        ]
        points = part.max_points * (sum(each.credit for each in blanks) / len(blanks))
        return replace(part, blanks=blanks, points=points, slip=None)

    return [*map(bare, parts)]


def _right_answers(parts: Sequence[PartMark]) -> Counter[str]:
    return Counter(p.label[:-1] for p in parts for blank in p.blanks if blank.verdict == "right")


def _is_credited(blank: BlankMark) -> bool:
    """Or may be, by a reviewer, though it was read and is not right."""
    if blank.verdict == "review":
        return blank.value is not None and blank.note.startswith(("may follow", "follows"))
    return blank.verdict == "follow-through" or (blank.verdict != "right" and blank.credit > 0)
