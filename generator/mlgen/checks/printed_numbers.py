"""Finding an answer among the numbers that a text prints."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from mlgen.model.acceptance import accepted_ranges, accepts, flat, is_within
from mlgen.model.exercise import Blank

_NUMBER = re.compile(r"\\[dt]?frac\{(\d+)\}\{(\d+)\}|(\d+)/(\d+)|(\d+(?:\.\d+)?)(\\?%)?")
_THOUSANDS = re.compile(r"(?<=\d)(\\,|\N{NO-BREAK SPACE})(?=\d{3})")


def printed_numbers(text: str) -> Iterator[tuple[float, int]]:
    """The size of each number, and its significant figures. A sign may be a subtraction's."""
    for found in _NUMBER.finditer(_THOUSANDS.sub("", text)):
        if digits := found[5]:
            yield float(digits) / (100 if found[6] else 1), len(digits.replace(".", "").strip("0"))
        else:
            top, bottom = (int(each) for each in found.groups() if each)
            yield top / (bottom or 1), 0


def figures_printed(blank: Blank, numbers: Sequence[tuple[float, int]]) -> int | None:
    """The most figures with which the answer is among the numbers; a vector's entries in a row."""
    if not isinstance(blank.answer, list):
        middle, width = accepted_ranges(blank)[0]
        found = (figures for value, figures in numbers if is_within(value, abs(middle), width))
        return max(found, default=None)
    sizes = np.abs(flat(blank.answer)).tolist()
    unsigned = replace(blank, answer=sizes, tolerance=flat(blank.tolerance))
    runs = (numbers[start : start + len(sizes)] for start in range(len(numbers) - len(sizes) + 1))
    matches = (run for run in runs if accepts(unsigned, [value for value, _ in run]))
    return max((min(figures for _, figures in run) for run in matches), default=None)
