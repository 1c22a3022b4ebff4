"""A strip: blocks that stay together on a page, which WeasyPrint places as one image."""

from dataclasses import dataclass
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


@dataclass(slots=True)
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

    def extend(self, below: "Strip") -> None:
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


def collapsed(one: float, other: float) -> float:
    """Two margins that meet."""
    return max(one, other, 0) + min(one, other, 0)


def strongest(one: str, other: str) -> str:
    """Of two rules for the break between two blocks."""
    return one if other == "auto" or (other == "avoid" and one != "auto") else other
