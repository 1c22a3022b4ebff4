"""A strip: blocks that stay together on a page, which WeasyPrint places as one image."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element

from mlgen.render.fast_layout.graphic import Graphic, glyphs_of
from mlgen.render.fast_layout.look import Look
from mlgen.render.tags import Tags


@dataclass(slots=True, eq=False)
class Block:
    """An element's box with its borders. `x` is from the page's margin, `top` from the strip's."""

    element: Element
    look: Look
    x: float
    top: float
    width: float
    height: float
    content: Graphic | None = None
    # Added above its content, once it is on a page.
    space: float = 0


@dataclass(slots=True, eq=False)
class Strip:
    blocks: list[Block]
    height: float
    tags: Tags
    margin_top: float = 0
    margin_bottom: float = 0
    break_before: str = "auto"
    break_after: str = "auto"
    # Its level and label.
    bookmark: tuple[int, str] | None = None
    # If it was joined only because its page was foreseen, a number that others on that page share.
    page: int | None = None
    # The headings of a table, which show only at the top of a page.
    repeated: Block | None = None

    def drop_repeated(self) -> None:
        if self.repeated:
            self.blocks.remove(self.repeated)
            self.repeated = None

    def extend(self, below: "Strip") -> None:
        below.drop_repeated()
        self.lower(below, self.height + collapsed(self.margin_bottom, below.margin_top))
        self.tags += below.tags
        self.margin_bottom, self.break_after = below.margin_bottom, below.break_after
        self.bookmark = self.bookmark or below.bookmark

    def lower(self, other: "Strip", top: float) -> None:
        """Take in another strip's blocks, from `top` down."""
        for block in other.blocks:
            block.top += top
        self.blocks += other.blocks
        self.height = top + other.height

    def add_space(self, block: Block, space: float) -> None:
        """What comes after the block moves down, and what holds it grows."""
        index = self.blocks.index(block)
        for each in self.blocks[: index + 1]:
            each.height += space * (each.top + each.height > block.top + block.height / 2)
        for each in self.blocks[index + 1 :]:
            each.top += space
        block.space += space
        self.height += space

    def graphic(self, left: float) -> Graphic:
        """It hangs from its top, at `left` from the page's margin."""
        parts, contents = [], []
        for block in self.blocks:
            look, x = block.look, block.x - left
            if look.is_framed:
                parts.append(look.frame(x, -block.top, block.width, block.height))
            if block.content:
                parts.append(
                    block.content.at(x + look.inset.left, -block.top - look.inset.top - block.space)
                )
                contents.append(block.content)
        return Graphic(0, 0, self.height, "".join(parts), glyphs_of(contents))


Item = Strip | Element


class Replacement(NamedTuple):
    """What WeasyPrint is to find in an element, whose content is at `left` and has this `width`."""

    items: list[Item]
    left: float
    width: float
    has_text: bool = False
    # If it needs no box of its own, what makes a strip of the element and all that it holds.
    enclose: Callable[[Strip], Strip] | None = None
    # For a table, which becomes a block: its look as that.
    look: Look | None = None
    # Then its one strip has the text of its ::before and ::after too.
    is_paragraph: bool = False


def joined(items: Sequence[Item], stays_whole: bool, tallest: float) -> list[Item]:
    """Strips that may not be parted become one, so that WeasyPrint has fewer to place."""
    kept: list[Item] = []
    for item in items:
        last = kept[-1] if kept else None
        if isinstance(item, Strip) and isinstance(last, Strip):
            rule = strongest(last.break_after, item.break_before)
            gap = collapsed(last.margin_bottom, item.margin_top)
            fits = last.height + gap + item.height <= tallest
            is_tied = rule == "avoid" or (stays_whole and rule == "auto")
            if is_tied and fits and not (last.bookmark and item.bookmark):
                last.extend(item)
                continue
        kept.append(item)
    return kept


def enclosed(inside: Strip, element: Element, look: Look, x: float, room: float) -> Strip:
    """In its parent. A margin passes through a side that has no border or padding."""
    inset = look.inset
    block = Block(element, look, x, 0, inset.left + room + inset.right, 0)
    margins = inside.margin_top * (not inset.top), inside.margin_bottom * (not inset.bottom)
    strip = Strip([block], 0, inside.tags, *margins, inside.break_before, inside.break_after)
    strip.lower(inside, inset.top and inset.top + inside.margin_top)
    strip.height += inset.bottom and inset.bottom + inside.margin_bottom
    block.height, strip.bookmark, strip.page = strip.height, inside.bookmark, inside.page
    return surrounded(strip, element, look)


def surrounded(strip: Strip, element: Element, look: Look) -> Strip:
    """With the margins, rules for breaks and bookmark of the element that it stands for."""
    strip.margin_top = collapsed(look.margin.top, strip.margin_top)
    strip.margin_bottom = collapsed(look.margin.bottom, strip.margin_bottom)
    strip.break_before = strongest(look.break_before, strip.break_before)
    strip.break_after = strongest(look.break_after, strip.break_after)
    if look.bookmark:
        level, attribute = look.bookmark
        label = element.get(attribute, "") if attribute else "".join(element.itertext())
        strip.bookmark = level, label if attribute else " ".join(label.split())
    return strip


def collapsed(one: float, other: float) -> float:
    """Two margins that meet."""
    return max(one, other) if one >= 0 <= other else max(one, other, 0) + min(one, other)


def strongest(one: str, other: str) -> str:
    """Of two rules for the break between two blocks."""
    return one if other == "auto" or (other == "avoid" and one != "auto") else other
