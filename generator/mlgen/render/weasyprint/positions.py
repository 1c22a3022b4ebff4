"""Where elements came to lie on the pages, and moving them down before they are painted."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from mlgen.render.weasyprint.images import strip_in

_PIXELS_A_MM = 96 / 25.4


class Extent(NamedTuple):
    """In millimetres below the top margin. Pages count from 0."""

    element: Element
    page: int
    top: float
    bottom: float


class Positions:
    def __init__(self, document: Any) -> None:
        self._pages = document.pages
        self.heights: list[float] = [page._page_box.height / _PIXELS_A_MM for page in self._pages]

    def extents(self, elements: Collection[Element]) -> Iterator[Extent]:
        """In order. An element that runs over pages has one on each."""
        for number, page in enumerate(self._pages):
            area = page._page_box
            for element, y, height in _places(area.children[0], elements):
                top = (y - area.content_box_y()) / _PIXELS_A_MM
                yield Extent(element, number, top, top + height / _PIXELS_A_MM)

    def add_space(self, page: int, space_mm: Mapping[Element, float]) -> None:
        """It goes above what each element holds, as padding would."""
        area = self._pages[page]._page_box
        _add_space(area.children[0], space_mm, 0, area.content_box_y() + area.height)
        # A page notes where its bookmarks and links are when it is made.
        self._pages[page] = type(self._pages[page])(area)


def _places(box: Any, elements: Collection[Element]) -> Iterator[tuple[Element, float, float]]:
    """Each element's top and height."""
    for child in getattr(box, "children", ()):
        if strip := strip_in(child):
            for block in (each for each in strip.blocks if each.element in elements):
                yield block.element, child.content_box_y() + block.top, block.height
        elif child.element not in elements:
            yield from _places(child, elements)
        elif child.is_in_normal_flow():
            yield child.element, child.border_box_y(), child.border_height()


def _add_space(box: Any, space_mm: Mapping[Element, float], drop: float, floor: float) -> float:
    """Moves the box down by `drop`, and returns how far what follows it must move."""
    children = getattr(box, "children", ())
    if strip := strip_in(box):
        for block in (each for each in strip.blocks if each.element in space_mm):
            strip.add_space(block, space_mm[block.element] * _PIXELS_A_MM)
        box.position_y += drop
        added, box.height = strip.height - box.height, strip.height
        return float(drop + added)
    if box.element in space_mm:
        space = space_mm[box.element] * _PIXELS_A_MM
        box.translate(0, drop + space)
        box.position_y -= space
        box.padding_top += space
        return drop + space
    if not children or box.element_tag in ("p", "table"):
        box.translate(0, drop)
        return drop
    box.position_y += (before := drop)
    for child in children:
        drop = _add_space(child, space_mm, drop, floor)
    box.height = min(box.height + drop - before, floor - box.content_box_y())
    return drop
