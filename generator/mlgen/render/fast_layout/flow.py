"""A page's tree, with all that fast layout can set made into strips."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, cast
from xml.etree.ElementTree import Comment, Element

from mlgen.render.fast_layout.content import read_content
from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.graphic import Graphic, Inset
from mlgen.render.fast_layout.lines import SLACK
from mlgen.render.fast_layout.look import Look
from mlgen.render.fast_layout.paragraphs import paragraph_graphic
from mlgen.render.fast_layout.strips import Block, Strip, collapsed, strongest
from mlgen.render.fast_layout.tables import read_rows, table_graphic
from mlgen.render.figures.drawing import Point
from mlgen.render.tags import Tag, Tags, language_entry, role_of

# A strip cannot break. These are the shares of a page that one may take, and one that should break.
_TALLEST, _TALLEST_BREAKABLE_TABLE = 0.8, 0.3
# How far a float is taken to reach, in pixels, if its style does not say.
_USUAL_FLOAT = 300
_BARE = Look("block")

Item = Strip | Element


class Replacement(NamedTuple):
    """What WeasyPrint is to find in an element, whose content is at `left` and has this `width`."""

    items: list[Item]
    left: float
    width: float
    has_text: bool = False


def strips_of(
    root: Element, looks: Mapping[Element, Look], images: Mapping[str, Inset], page: Point
) -> dict[Element, Replacement]:
    """`page` has the width and height between the margins."""
    flow = _Flow(looks, images, page)
    flow.items(root, 0, page[0])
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

    def items(self, element: Element, x: float, width: float) -> Sequence[Item]:
        """The strips that stand for an element, or else the element itself."""
        look = self._looks[element]
        if look.display == "float":
            reach = min(look.height or _USUAL_FLOAT, look.max_height)
            self._beside_float = max(self._beside_float, reach)
        if look.display not in ("block", "table") or not look.text:
            return [element]
        is_plain = look.is_plain and not (look.clears and self._beside_float > 0)
        self._beside_float *= not look.clears
        with suppress(UnsupportedError):
            if look.display == "table":
                return [self._table(element, look, x, width)] if is_plain else [element]
            room = look.room_in(width)
            x += look.left_in(width, room)
            if any(self._looks[child].display in ("block", "table") for child in element):
                return self._container(element, look, x, room, is_plain)
            return self._paragraph(element, look, x, room, is_plain)
        return [element]

    def _paragraph(
        self, element: Element, look: Look, x: float, room: float, is_plain: bool
    ) -> list[Item]:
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
            return [self._leaf(element, look, x, graphic, height, _tagged(element, role, tags))]
        if graphic.depth:
            block = Block(Element(""), _BARE, left, 0, room, graphic.depth, graphic)
            strip = Strip([block], graphic.depth, tags)
            self.replacements[element] = Replacement([strip], left, room)
        return [element]

    def _table(self, element: Element, look: Look, x: float, width: float) -> Strip:
        rows = read_rows(element, self._looks, self._images)
        look, graphic = table_graphic(rows, look, width)
        x += look.left_in(width, graphic.width)
        most = self._tallest if look.stays_whole else _TALLEST_BREAKABLE_TABLE * self._page_height
        self._check_fit(x + look.inset.left, graphic, most)
        tags = _tagged(element, "Table", graphic.tags)
        return self._leaf(element, look, x, graphic, graphic.depth, tags)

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
        _surround([strip], element, look)
        return strip

    def _container(
        self, element: Element, look: Look, x: float, room: float, is_plain: bool
    ) -> Sequence[Item]:
        (count, gap), inset = look.columns, look.inset
        left, width = x + inset.left, (room - (count - 1) * gap) / count
        items: list[Item] = []
        has_text = bool(element.text and element.text.strip(" \t\n"))
        for child in element:
            if self._looks[child].display != "none":
                items += self.items(child, left, width)
            if child.tail and child.tail.strip(" \t\n"):
                has_text = True
                if not items or items[-1] is not child:
                    # WeasyPrint skips a comment, but not its tail.
                    items.append(text := cast(Element, Comment()))
                    text.tail = child.tail
        strips = [each for each in items if isinstance(each, Strip)]
        is_simple = is_plain and not (has_text or look.before or look.after or look.bookmark)
        is_simple = is_simple and len(strips) == len(items) and look.height is None
        items = self._joined(items, is_simple and look.stays_whole)
        strips = [each for each in items if isinstance(each, Strip)]
        role = role_of(element)
        if (
            is_simple
            and len(strips) == 1
            and strips[0].height + inset.top + inset.bottom <= self._tallest
        ):
            return [_enclosed(strips[0], element, look, x, room, role)]
        is_bare = not (look.is_framed or inset.top or inset.bottom or role or element.get("lang"))
        if (
            is_simple
            and is_bare
            and strips
            and not look.stays_whole
            and not element.attrib.keys() - {"class"}
        ):
            _surround(strips, element, look)
            return strips
        self.replacements[element] = Replacement(items, left, width, has_text)
        return [element]

    def _joined(self, items: Sequence[Item], stays_whole: bool) -> list[Item]:
        """Strips that may not be parted become one, so that WeasyPrint has fewer to place."""
        joined: list[Item] = []
        for item in items:
            last = joined[-1] if joined else None
            if isinstance(item, Strip) and isinstance(last, Strip):
                rule = strongest(last.break_after, item.break_before)
                gap = collapsed(last.margin_bottom, item.margin_top)
                fits = last.height + gap + item.height <= self._tallest
                is_tied = rule == "avoid" or (stays_whole and rule == "auto")
                if is_tied and fits and not (last.bookmark and item.bookmark):
                    last.extend(item)
                    continue
            joined.append(item)
        return joined


def _enclosed(
    inside: Strip, element: Element, look: Look, x: float, room: float, role: str | None
) -> Strip:
    """A child's margin passes through a side that has no border or padding."""
    inset = look.inset
    block = Block(element, look, x, 0, inset.left + room + inset.right, 0)
    tags = _tagged(element, role, inside.tags)
    margins = inside.margin_top * (not inset.top), inside.margin_bottom * (not inset.bottom)
    strip = Strip([block], 0, tags, *margins, inside.break_before, inside.break_after)
    strip.lower(inside, inset.top and inset.top + inside.margin_top)
    strip.height += inset.bottom and inset.bottom + inside.margin_bottom
    block.height, strip.bookmark = strip.height, inside.bookmark
    _surround([strip], element, look)
    return strip


def _surround(strips: Sequence[Strip], element: Element, look: Look) -> None:
    """Give an element's margins, rules for breaks and bookmark to the strips that it holds."""
    first, last = strips[0], strips[-1]
    first.margin_top = collapsed(look.margin.top, first.margin_top)
    last.margin_bottom = collapsed(look.margin.bottom, last.margin_bottom)
    first.break_before = strongest(look.break_before, first.break_before)
    last.break_after = strongest(look.break_after, last.break_after)
    if look.bookmark:
        level, attribute = look.bookmark
        label = element.get(attribute, "") if attribute else "".join(element.itertext())
        first.bookmark = level, label if attribute else " ".join(label.split())


def _tagged(element: Element, role: str | None, tags: Tags) -> Tags:
    entries = language_entry(element)
    return (Tag(role or "Div", tags, entries),) if tags and (role or entries) else tags
