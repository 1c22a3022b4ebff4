"""How tall a paper's pieces are, found by setting it on one endless page."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element

from mlgen.model.page_plan import Position
from mlgen.render.pages.pieces import Piece, Role

if TYPE_CHECKING:
    from mlgen.render.weasyprint.positions import Positions

# The empty pages before and after the endless one show how tall real pages are.
ENDLESS_CSS = (
    "body { page: endless } .real-page { page: real; height: 1px }"
    "@page endless { margin-bottom: -100000mm !important }"
)


class Measure(NamedTuple):
    """Lengths are millimetres. `height` runs to the next piece, and `depth` to its own foot."""

    at: Position
    role: Role
    height: float
    depth: float
    space: float
    is_stated: bool
    # The stylesheet begins a page here.
    starts_page: bool


class Measures(NamedTuple):
    """Without pieces, the paper is not one column of exercises, and cannot be planned."""

    pieces: Sequence[Measure] = ()
    first_page: float = 0
    page: float = 0


def add_real_pages(body: Element) -> None:
    for place in (len(body), 0):
        body.insert(place, Element("div", {"class": "real-page"}))


def read_measures(pieces: Sequence[Piece], positions: "Positions") -> Measures:
    by_element = {piece.element: piece for piece in pieces}
    extents, measures, page = list(positions.extents(by_element)), [], None
    for extent, following in pairwise([*extents, None]):
        assert extent
        piece, depth = by_element[extent.element], extent.bottom - extent.top
        height = (
            following.top - extent.top if following and following.page == extent.page else depth
        )
        if height < depth - 1:  # side by side
            return Measures()
        starts_page, page = page not in (None, extent.page), extent.page
        sizes = height, depth, piece.space_mm
        measures.append(Measure(piece.at, piece.role, *sizes, piece.is_stated, starts_page))
    return Measures(measures, positions.heights[0], positions.heights[-1])


def tallest(papers: Sequence[Measures]) -> Measures:
    """Each piece at the most that any of the papers needs."""
    if not all(each.pieces for each in papers):
        return Measures()
    most: dict[Position, Measure] = {}
    for new in (piece for each in papers for piece in each.pieces):
        old = most.get(new.at, new)
        most[new.at] = max(old, new, key=lambda each: each.height)._replace(
            depth=max(old.depth, new.depth), space=max(old.space, new.space)
        )
    return papers[0]._replace(pieces=sorted(most.values()))
