"""How much of an exercise's key a student's feedback prints."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mlgen.model.exercise import Block, Exercise, Line, Part
from mlgen.model.marks import SLACK, PartMark
from mlgen.questions.registry import kind_of

_NUMBER = re.compile(r"(?<![\w.^])(?<![_^]\{)\d+(?:\.\d+)?")
# Squares, halves and complements bring these in from nowhere.
_EVERYWHERE = {0.0, 1.0, 2.0}


class ShownPart(NamedTuple):
    part: Part
    mark: PartMark
    working: list[Block]
    # If not, it is there for its prompt and result, on which another part may build.
    is_whole: bool

    @property
    def has_verdict(self) -> bool:
        """Whether the student's answer is set beside the key's."""
        is_other = any(
            each.verdict in ("follow-through", "slip", "wrong") for each in self.mark.blanks
        )
        return self.is_whole or is_other


def whole_key(exercise: Exercise, marks: Sequence[PartMark]) -> list[ShownPart]:
    return [
        ShownPart(
            part, mark, part.working_besides_rubric if mark.rubric_items else part.working, True
        )
        for part, mark in zip(exercise.parts, marks, strict=True)
    ]


def lost_parts(exercise: Exercise, marks: Sequence[PartMark]) -> list[ShownPart]:
    """Those that lost points, with what leads up to them and what followed from their errors."""
    every = whole_key(exercise, marks)
    if kind_of(exercise).has_self_contained_parts or not any(map(_has_lost, marks)):
        return [each for each in every if _has_lost(each.mark)]
    while not (_has_lost(last := every[-1].mark) or _has_followed(last)):
        every.pop()
    shown: list[ShownPart] = []
    later: list[Block] = []
    for at, each in reversed([*enumerate(every)]):
        if _has_lost(each.mark):
            later += each.working
        else:
            parts = exercise.parts[: at + 1]
            needed = [block for block in each.working if _is_needed(block, later, exercise, parts)]
            each = each._replace(working=needed, is_whole=False)
        shown.insert(0, each)
    return shown


def _has_lost(mark: PartMark) -> bool:
    """A bonus that was not tried has lost nothing."""
    is_tried = bool(mark.by_hand or mark.override) or any(blank.typed for blank in mark.blanks)
    return mark.points < mark.max_points - SLACK and (is_tried or not mark.is_bonus)


def _has_followed(mark: PartMark) -> bool:
    return any(blank.verdict == "follow-through" for blank in mark.blanks)


def _is_needed(
    block: Block, later: Sequence[Block], exercise: Exercise, parts: Sequence[Part]
) -> bool:
    """Whether later working uses one of its results that is not printed as a given or answer."""
    answers = [blank for part in parts for blank in part.blanks]
    results = _numbers(line.result for line in _lines([block])) - _numbers(b.shown for b in answers)
    used = _numbers(line.numbers or line.result for line in _lines(later))
    used |= _numbers(each.reason for each in later)
    givens = _numbers([exercise.statement, *(part.prompt for part in parts)])
    if results & used - givens - _EVERYWHERE:
        return True
    # A count may equal a given by chance, and is then known by its symbol.
    formulas = " ".join(line.formula for line in _lines(later))
    labels = " ".join(blank.label for blank in answers)
    symbols = (line.symbol for line in block.lines if _numbers([line.result]) & used)
    return any(_has_symbol(formulas, each) and not _has_symbol(labels, each) for each in symbols)


def _lines(blocks: Iterable[Block]) -> Iterable[Line]:
    for block in blocks:
        yield from block.lines
        for row in [block.table.headings, *block.table.rows] if block.table else ():
            yield from row


def _numbers(texts: Iterable[str]) -> set[float]:
    return {float(number) for text in texts for number in _NUMBER.findall(text)}


def _has_symbol(text: str, symbol: str) -> bool:
    return bool(symbol and re.search(rf"(?<![a-zA-Z\\]){re.escape(symbol)}(?![a-zA-Z_])", text))
