"""A page's tree, with all that fast layout can set made into strips."""

import math
from collections.abc import Mapping
from typing import cast
from xml.etree.ElementTree import Comment, Element

from mlgen.render.fast_layout.content import read_content
from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.graphic import Graphic, Inset, stacked
from mlgen.render.fast_layout.lines import SLACK
from mlgen.render.fast_layout.long_tables import row_strips
from mlgen.render.fast_layout.look import Look, in_pixels
from mlgen.render.fast_layout.paragraphs import paragraph_graphic
from mlgen.render.fast_layout.strips import (
    Block,
    Item,
    Replacement,
    Strip,
    enclosed,
    joined,
    surrounded,
)
from mlgen.render.fast_layout.tables import read_rows, row_graphics
from mlgen.render.figures.drawing import Point
from mlgen.render.tags import Tag, Tags, language_entry, role_of

# A strip cannot break. These are the shares of a page that one may take, and one that should break.
_TALLEST, _TALLEST_BREAKABLE_TABLE = 0.8, 0.3
# How far a float is taken to reach, in pixels, if its style does not say.
_USUAL_FLOAT = 300
_BARE = Look("block")


def strips_of(
    root: Element, looks: Mapping[Element, Look], images: Mapping[str, Inset], page: Point
) -> dict[Element, Replacement]:
    """`page` has the width and height between the margins."""
    flow = _Flow(looks, images, page)
    flow.item(root, 0, page[0])
    return flow.replacements


class _Flow:
    def __init__(
        self, looks: Mapping[Element, Look], images: Mapping[str, Inset], page: Point
    ) -> None:
        self._looks, self._images = looks, images
        self._page_width, self._page_height = page
        self._tallest = _TALLEST * self._page_height
        # How much of what follows may have to go round a float, which only WeasyPrint can do.
        self._beside_float = 0.0
        self.replacements: dict[Element, Replacement] = {}

    def item(self, element: Element, x: float, width: float) -> Item:
        """The strip that stands for an element, or else the element itself."""
        look = self._looks[element]
        look = in_pixels(look, width) if look.shares else look
        if look.display == "float":
            reach = min(look.height or _USUAL_FLOAT, look.max_height)
            self._beside_float = max(self._beside_float, reach)
        if look.display not in ("block", "table") or not look.text:
            return element
        is_plain = look.is_plain and not (look.clears and self._beside_float > 0)
        self._beside_float *= not look.clears
        try:
            if look.display == "table":
                if look.has_fixed_columns:
                    self._columns(element, look, x, width)
                return self._table(element, look, x, width) if is_plain else element
            room = look.room_in(width)
            x += look.left_in(width, room)
            if self._has_blocks(element):
                return self._container(element, look, x, room, is_plain)
            return self._paragraph(element, look, x, room, is_plain)
        except UnsupportedError:
            return element

    def _paragraph(
        self, element: Element, look: Look, x: float, room: float, is_plain: bool
    ) -> Item:
        if look.columns[0] > 1:
            raise UnsupportedError
        graphic = paragraph_graphic(read_content(element, self._looks, self._images), look, room)
        left, role = x + look.inset.left, role_of(element)
        self._check_fit(left, graphic, self._tallest - look.inset.top - look.inset.bottom)
        tags = graphic.tags
        if tags and role in (None, "Sect", "BlockQuote"):
            tags = (Tag("P", tags),)
        height = graphic.depth if look.height is None else look.height
        if is_plain and graphic.depth <= height and 0 < height + look.inset.top <= self._tallest:
            return self._leaf(element, look, x, graphic, height, _tagged(element, role, tags))
        if graphic.depth:
            block = Block(Element(""), _BARE, left, 0, room, graphic.depth, graphic)
            strip = Strip([block], graphic.depth, tags)
            self.replacements[element] = Replacement([strip], left, room, is_paragraph=True)
        return element

    def _table(self, element: Element, look: Look, x: float, width: float) -> Item:
        rows = read_rows(element, self._looks, self._images)
        look, graphics = row_graphics(rows, look, width)
        whole = stacked(graphics)
        left, heads = x + look.left_in(width, whole.width), sum(row.is_head for row in rows)
        self._check_fit(left + look.inset.left, whole, math.inf)
        most = self._tallest if look.stays_whole else _TALLEST_BREAKABLE_TABLE * self._page_height
        if whole.depth <= most:
            tags = _tagged(element, "Table", whole.tags)
            return self._leaf(element, look, left, whole, whole.depth, tags)
        strips = (
            row_strips(look, left, graphics[:heads], graphics[heads:]) if heads < len(rows) else []
        )
        if strips and max(each.height for each in strips) <= self._tallest:
            margin = look.margin._replace(left=0, right=0)
            rules = look.break_before, look.break_after
            block = Look(
                "block",
                margin=margin,
                break_before=rules[0],
                break_after=rules[1],
                stays_whole=look.stays_whole,
            )
            self.replacements[element] = Replacement([*strips], x, width, look=block)
        return element

    def _check_fit(self, left: float, graphic: Graphic, tallest: float) -> None:
        if self._beside_float > 0:
            self._beside_float -= graphic.depth
            raise UnsupportedError
        is_outside = left < -SLACK or left + graphic.width > self._page_width + SLACK
        if is_outside or graphic.depth > tallest:
            raise UnsupportedError

    def _leaf(
        self, element: Element, look: Look, x: float, graphic: Graphic, height: float, tags: Tags
    ) -> Strip:
        inset = look.inset
        width, height = graphic.width + inset.left + inset.right, height + inset.top + inset.bottom
        strip = Strip([Block(element, look, x, 0, width, height, graphic)], height, tags)
        return surrounded(strip, element, look)

    def _container(
        self, element: Element, look: Look, x: float, room: float, is_plain: bool
    ) -> Item:
        (count, gap), inset = look.columns, look.inset
        left, width = x + inset.left, (room - (count - 1) * gap) / count
        items: list[Item] = []
        for child in element:
            if self._looks[child].display != "none":
                items.append(self.item(child, left, width))
            if _is_text(child.tail) and child not in items[-1:]:
                # WeasyPrint skips a comment, but not its tail.
                items.append(text := cast(Element, Comment()))
                text.tail = child.tail
        has_text = _is_text(element.text)
        is_plain &= not (has_text or look.before or look.after or look.bookmark)
        is_plain &= look.height is None and all(isinstance(each, Strip) for each in items)
        tallest = self._tallest - inset.top - inset.bottom

        def enclose(inside: Strip) -> Strip:
            inside.tags = _tagged(element, role_of(element), inside.tags)
            return enclosed(inside, element, look, x, room)

        items = joined(items, is_plain and look.stays_whole, self._tallest)
        match items:
            case [Strip() as only] if is_plain and only.height <= tallest:
                return enclose(only)
        self.replacements[element] = Replacement(
            items, left, width, has_text, enclose if is_plain else None
        )
        return element

    def _columns(self, table: Element, look: Look, x: float, width: float) -> None:
        """Cells that only stand side by side, in fixed widths, hold blocks as any element does."""
        cells = [(each, self._looks[each]) for each in table]
        if any(own.display != "cell" or any(own.inset) or not own.text for _, own in cells):
            return
        room = look.room_in(width)
        x += look.left_in(width, room) + look.inset.left
        stated = [own.width.within(room) for _, own in cells if own.width]
        if look.width and look.spacing == (0, 0) and len(stated) < len(cells):
            for cell, own in cells:
                share = (room - sum(stated)) / (len(cells) - len(stated))
                share = own.width.within(room) if own.width else share
                if self._has_blocks(cell):
                    self._container(cell, own, x, share, is_plain=False)
                x += share

    def _has_blocks(self, element: Element) -> bool:
        displays = {self._looks[child].display for child in element}
        return "block" in displays or "table" in displays


def _is_text(text: str | None) -> bool:
    return bool(text and text.strip(" \t\n"))


def _tagged(element: Element, role: str | None, tags: Tags) -> Tags:
    entries = language_entry(element)
    return (Tag(role or "Div", tags, entries),) if tags and (role or entries) else tags
