"""What a stylesheet says of an element, as far as fast layout can obey it. Lengths are pixels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from mlgen.render.fast_layout.faces import Typeface
from mlgen.render.fast_layout.graphic import rule
from mlgen.render.tags import artifact

Display = Literal[
    "none", "block", "inline", "inline-block", "image", "break", "float", "table", "rows", "row",
    "cell", "other",
]  # fmt: skip


class Sides(NamedTuple):
    top: float = 0
    right: float = 0
    bottom: float = 0
    left: float = 0


class Length(NamedTuple):
    pixels: float
    share: float = 0

    def within(self, room: float) -> float:
        return self.pixels + self.share * room


_STROKE = "{} {:.2f} w {:.2f} {:.2f} m {:.2f} {:.2f} l S "
_NOTHING, _ENDLESS = Sides(), Length(math.inf)


@dataclass(frozen=True, eq=False)
class TextStyle:
    """`height` and `depth` are how far its line reaches. A colour is the operator that sets it."""

    typeface: Typeface
    size: float
    height: float
    depth: float
    colour: str = "0 g"
    wraps: bool = True
    transform: Callable[[str], str] = str
    # Where a word may be cut, if it may.
    hyphenate: Callable[[str], Sequence[int]] | None = None


@dataclass(frozen=True, eq=False)
class Look:
    """Unless it `is_plain`, the style says more, and WeasyPrint must lay out the element's box."""

    display: Display
    is_plain: bool = True
    # Without it, WeasyPrint must also lay out all that is inside.
    text: TextStyle | None = None
    # The words of ::before and ::after. Without a look, they are more than words.
    before: "tuple[Look | None, str] | None" = None
    after: "tuple[Look | None, str] | None" = None
    alignment: str = "left"
    indent: float = 0
    vertical_align: float | str = 0
    margin: Sides = _NOTHING
    # Whether the left and the right margin take up the spare room.
    auto_margins: tuple[bool, bool] = (False, False)
    border: Sides = _NOTHING
    border_colours: tuple[str, ...] = ("",) * 4
    padding: Sides = _NOTHING
    # What the margin and the padding gain, in shares of the parent's width.
    shares: tuple[Sides, Sides] | None = None
    background: str = ""
    # These are of the content, without padding or border.
    width: Length | None = None
    max_width: Length = _ENDLESS
    height: float | None = None
    max_height: float = math.inf
    columns: tuple[int, float] = (1, 0)
    # Between a table's cells, across and down. None if they share their borders.
    spacing: tuple[float, float] | None = (0, 0)
    has_fixed_columns: bool = False
    break_before: str = "auto"
    break_after: str = "auto"
    stays_whole: bool = False
    clears: bool = False
    # Its level, and the attribute that labels it if its text does not.
    bookmark: tuple[int, str] | None = None

    @cached_property
    def inset(self) -> Sides:
        return Sides(*map(sum, zip(self.border, self.padding, strict=True)))

    @cached_property
    def is_framed(self) -> bool:
        return bool(self.background or any(self.border))

    def room_in(self, width: float) -> float:
        """How wide the content may be, in a parent of this width."""
        if self.width:
            return min(self.width.within(width), self.max_width.within(width))
        return min(width - self._around, self.max_width.within(width))

    def left_in(self, width: float, content_width: float) -> float:
        """Where the left border begins."""
        is_left_auto, is_right_auto = self.auto_margins
        spare = max(width - self._around - content_width, 0) * is_left_auto
        return self.margin.left + spare / (1 + is_right_auto)

    # A table's cells have the same few.
    @lru_cache(maxsize=4000)  # noqa: B019
    def frame(self, x: float, top: float, width: float, height: float) -> str:
        """The background and borders of a box with this top left corner."""
        if not self.is_framed:
            return ""
        background = self.fill(x, top, width, height)
        border, foot, right = self.border, top - height, x + width
        if self.display == "cell" and self.spacing is None:  # it has half of each, and draws all
            x, right = x - border.left, right + border.right
            top, foot = top + border.top, foot - border.bottom
            border = Sides(*(2 * each for each in border))
        sides = (
            (x, top - border.top / 2, right, top - border.top / 2),
            (right - border.right / 2, foot, right - border.right / 2, top),
            (x, foot + border.bottom / 2, right, foot + border.bottom / 2),
            (x + border.left / 2, foot, x + border.left / 2, top),
        )
        strokes = "".join(
            _STROKE.format(colour.upper(), pen, *side)
            for colour, pen, side in zip(self.border_colours, border, sides, strict=True)
            if colour and pen
        )
        return background + (strokes and artifact(strokes))

    def fill(self, x: float, top: float, width: float, height: float) -> str:
        """The background alone."""
        return self.background and artifact(
            f"{self.background} {rule(x, top - height, width, height)}"
        )

    @cached_property
    def _around(self) -> float:
        return self.margin.left + self.inset.left + self.inset.right + self.margin.right


@lru_cache(maxsize=200)
def in_pixels(look: Look, width: float) -> Look:
    """For a look with `shares`, in a parent of this width."""
    margin, padding = (
        Sides(*(pixels + share * width for pixels, share in zip(*pair, strict=True)))
        for pair in zip((look.margin, look.padding), look.shares or (), strict=True)
    )
    return replace(look, margin=margin, padding=padding, shares=None)
