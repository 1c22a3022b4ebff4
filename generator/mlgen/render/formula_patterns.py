"""Formulas that differ only in their digits, as a class's do, laid out once.

Full-size digits have one width, so they can take each other's places. A pattern is used only if it
gives what mathra itself gives for other digits, which it does not in small type.
"""

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import cycle, islice
from typing import NamedTuple

from msgspec import Struct

# A glyph's id, x, y and scale, and a rule's x, y, width and height.
Glyph = tuple[str, str, str, str]
Shapes = tuple[list[Glyph], list[tuple[str, ...]]]

# Scripts stay as they are, and so does a number that holds up a power.
_DIGITS = re.compile(r"((?:[0-9]*\^|_)(?:\{[^{}]*\}|[0-9])?)|([0-9]+)")
# A root follows the height of its digits, and decimals in or under a power seldom come again.
_NO_PATTERN = re.compile(r"\\sqrt|\.[0-9]+\^|\^\{[^{}]*\.")
_USUAL, _OTHERS = "1", "023456789"


class Layout(Struct, frozen=True, gc=False):
    """As mathra gives it. It has no `shapes` if it holds more than glyphs and rules."""

    left: float
    width: float
    height: float
    depth: float
    title: str
    shapes: Shapes | None


class _Pattern(NamedTuple):
    usual: Layout
    # Each digit's place among the glyphs, with its x and y as text and its y as a number.
    places: list[tuple[int, str, str, float]]
    # With `%s` for each digit.
    title: str
    # That of all but the digits.
    height: float


class Patterns:
    def __init__(self, lay_out: Callable[[str, bool], Layout]) -> None:
        self._lay_out = lay_out
        self._pattern = lru_cache(maxsize=3000)(self._new_pattern)
        alone = {digit: lay_out(digit, True) for digit in _USUAL + _OTHERS}
        self._digits = {
            digit: (each.shapes[0][0][0], each.height, each.depth)
            for digit, each in alone.items()
            if each.shapes
        }

    def layout(self, tex: str, display: bool) -> Layout:
        parts = _DIGITS.split(tex.replace("%", "%%"))
        digits = "".join(filter(None, parts[2::3]))
        if not _NO_PATTERN.search(tex):
            parts[2::3] = [each and "%s" * len(each) for each in parts[2::3]]
            if pattern := self._pattern("".join(filter(None, parts)), len(digits), display):
                return self._filled(pattern, digits) if digits else pattern.usual
        return self._lay_out(tex, display)

    def _new_pattern(self, tex: str, count: int, display: bool) -> _Pattern | None:
        digits = "".join(islice(cycle(_OTHERS), count))
        try:
            usual = self._lay_out(tex % tuple(_USUAL * count), display)
            if not count:
                return _Pattern(usual, [], "", 0)
            other = self._lay_out(tex % tuple(digits), display)
        except ValueError:
            return None
        if not (usual.shapes and other.shapes):
            return None
        glyphs = enumerate(zip(usual.shapes[0], other.shapes[0], strict=False))
        places = [(at, one[1], one[2], float(one[2])) for at, (one, two) in glyphs if one != two]
        letters = zip(usual.title, other.title, strict=False)
        title = [one.replace("%", "%%") if one == two else "%s" for one, two in letters]
        if not len(places) == title.count("%s") == count:
            return None
        top = max(place[3] for place in places) + self._digits[_USUAL][1]
        pattern = _Pattern(usual, places, "".join(title), usual.height * (usual.height > top))
        return pattern if self._filled(pattern, digits) == other else None

    def _filled(self, pattern: _Pattern, digits: str) -> Layout:
        usual, places, title, height = pattern
        assert usual.shapes
        glyphs, depth = usual.shapes[0].copy(), usual.depth
        for (at, x, y, rise), digit in zip(places, digits, strict=True):
            glyph, above, below = self._digits[digit]
            glyphs[at] = glyph, x, y, "1"
            height = above + rise if above + rise > height else height
            depth = below - rise if below - rise > depth else depth
        shapes, title = (glyphs, usual.shapes[1]), title % tuple(digits)
        return Layout(usual.left, usual.width, round(height, 3), round(depth, 3), title, shapes)
