"""What a student wrote in one blank, and whether it is an attempt at all."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from mlgen.marking.slips import slip_gap
from mlgen.model.acceptance import flat
from mlgen.model.exercise import Blank, Json, Part

BARE = {0, 1, -1}
# Miscounting turns a whole number up to this into 0.
_SMALL_WHOLE = 2


@dataclass(frozen=True, eq=False)
class Written:
    """A value that was read from one blank."""

    part: Part
    index: int
    value: Json
    is_right: bool
    digits: int
    # The figures that will do though more were asked for, if any.
    fewest_figures: int = 0

    @property
    def blank(self) -> Blank:
        return self.part.blanks[self.index]

    @property
    def is_slip(self) -> bool:
        return bool(self.slips)

    @property
    def slips(self) -> list[str]:
        """The names of those that give this value."""
        digits = self.fewest_figures + 1 if self.fewest_figures else self.digits
        slipped = {x.name: self.part.by_blank(x.answer)[self.index] for x in self.part.slips}
        return [
            name for name, x in slipped.items() if slip_gap(self.blank, x, self.value, digits) < inf
        ]

    @property
    def can_be_followed(self) -> bool:
        if self.is_right or not self.blank.is_numeric:
            return True
        cells, wanted = flat(self.value), flat(self.blank.answer)
        # A solver may loop over a count, so an absurd one must not reach it.
        is_absurd = self.blank.kind == "count" and abs(cells[0]) > 100 * (abs(wanted[0]) + 10)
        return not (is_absurd or _spares_work(cells, wanted)) or self.is_slip


def fillers(written: Sequence[Written]) -> set[Written]:
    """The blanks that hold one constant, if it fills most of the exercise whatever is asked.

    There are none if slips give it everywhere.
    """
    numeric = [each for each in written if each.blank.is_numeric]
    by_constant = defaultdict(list)
    for each in numeric:
        if len(constants := set(flat(each.value))) == 1:
            by_constant[constants.pop()].append(each)
    for group in by_constant.values():
        keys = {cell for each in group for cell in flat(each.blank.answer)}
        wrong = {each for each in group if not each.is_right}
        is_repeated = len(keys) > 1 and len(flat([each.value for each in wrong])) > 1
        if is_repeated and (group == numeric or 2 * len(wrong) > len(numeric)):
            return set() if all(each.is_slip for each in wrong) else wrong
    return set()


def _spares_work(cells: list[float], wanted: list[float]) -> bool:
    """Nothing but 0 and 1, or zeros that make a made-up vector or matrix easy to go on with."""
    if set(cells) <= BARE and any(cell != round(cell) for cell in wanted):
        return True
    if not any(cells):
        return len(cells) > 1 or abs(wanted[0]) > _SMALL_WHOLE
    pairs = [(cell, key) for cell, key in zip(cells, wanted, strict=True) if key]
    is_made_up = all(cell == round(cell) != key for cell, key in pairs)
    return is_made_up and sum(not cell for cell, _ in pairs) > 1
