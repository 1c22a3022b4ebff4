"""How far a wrong answer is trusted as the start of follow-through."""

import math
import re
from enum import IntEnum
from typing import NamedTuple

from mlgen.marking.follow_through.written_answer import Written
from mlgen.model.acceptance import flat, shape_of
from mlgen.model.exercise import Json
from mlgen.solver.numbers import as_decimal

# Factors from the expected size: within the first a value is near, and past the second it is wild.
_NEAR, _WILD = 3, 30
# An honest probability can come out somewhat over 1.
_LARGEST_PROBABILITY = 1.5
_PROBABILITY = re.compile(r"probabilit|proportion\b|\bshare\b|p.{1,2}value|সম্ভাবনা", re.IGNORECASE)
_COMMON_FACTORS = (-1, 2, 0.5, 10, 0.1, 100, 0.01, 1000, 0.001)
# Nobody writes so many figures for a guess.
_CALCULATED_FIGURES = 3


class Trust(IntEnum):
    NONE = 0
    REVIEW = 1
    FULL = 2


class Standing(NamedTuple):
    """The trust in a later answer that shows work, and in one that a guess could give."""

    worked: Trust
    guessable: Trust


PLAUSIBLE = Standing(Trust.FULL, Trust.FULL)
_DOUBTFUL = Standing(Trust.REVIEW, Trust.REVIEW)
MADE_UP = Standing(Trust.REVIEW, Trust.NONE)


def standing_of(written: Written, expected: Json, is_filler: bool) -> Standing:
    """For a wrong number, vector or matrix. `expected` is what the student's own work leads to."""
    blank, cells = written.blank, flat(written.value)
    targets = [flat(blank.answer)]
    if expected is not None and shape_of(expected) == shape_of(blank.answer):
        targets.append(flat(expected))
    figures = _figures(cells)
    implausible = _DOUBTFUL if figures >= _CALCULATED_FIGURES else MADE_UP
    if is_filler:
        return implausible
    if blank.kind == "direction" or written.is_slip:
        return PLAUSIBLE
    if any(all(map(_is_common_error, cells, t)) for t in targets):
        return PLAUSIBLE
    factor = min(_factor_between(cells, target) for target in targets)
    if not _is_possible(written, factor):
        return implausible
    is_near = factor <= _NEAR and (len(cells) > 1 or cells[0] * targets[-1][0] >= 0)
    if is_near or figures >= min(_CALCULATED_FIGURES, max(_figures(targets[0]), 2)):
        return PLAUSIBLE
    is_like_key = figures > 1 or _figures(targets[0]) == 1
    return Standing(Trust.FULL, Trust.REVIEW if is_like_key else Trust.NONE)


def _is_common_error(value: float, key: float) -> bool:
    """A wrong sign or factor, a square, a root or a reciprocal, all of which need the key."""
    forms = [key, key * key, math.sqrt(abs(key)), key and 1 / key]
    forms += [key * factor for factor in _COMMON_FACTORS]
    return any(math.isclose(value, form, rel_tol=0.01) for form in forms)


def _is_possible(written: Written, factor: float) -> bool:
    blank = written.blank
    wording = f"{written.part.name} {written.part.prompt} {blank.label}"
    if blank.kind == "number" and 0 < blank.answer < 1:
        if 0 < written.value <= _LARGEST_PROBABILITY or factor <= _NEAR:
            return True
        # Whether or not the words say so, it may be a probability: only a calculation leaves that.
        if _PROBABILITY.search(wording) or _figures([written.value]) < _CALCULATED_FIGURES:
            return False
    return factor <= _WILD


def _factor_between(cells: list[float], target: list[float]) -> float:
    size, wanted = (max(map(abs, each)) for each in (cells, target))
    return max(size / wanted, wanted / size) if size and wanted else max(size, wanted, 1)


def _figures(cells: list[float]) -> int:
    return max(len(as_decimal(cell).normalize().as_tuple().digits) for cell in cells)
