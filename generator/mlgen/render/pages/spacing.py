"""Sharing out what is left of each page as working space."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from mlgen.model.page_plan import PagePlan, Position
from mlgen.model.paper import PageSettings
from mlgen.render.pages.pieces import Piece

if TYPE_CHECKING:
    from mlgen.render.weasyprint.positions import Positions

# More than this many times the usual space would make a short part look like a long one.
_MOST_SHARE = 2


def shared_space(
    asked: Sequence[tuple[float, bool]], free: float, design: PageSettings
) -> list[float]:
    """`asked` has each size, and whether it is stated. Stated sizes are served first."""
    stated = sum(size for size, is_stated in asked if is_stated)
    flexible, free = sum(size for size, _ in asked) - stated, max(free, 0)
    share = max(free - stated, 0) / flexible if flexible else 0
    share = share if design.pages else min(share, _MOST_SHARE)
    stated_share = min(free / stated, 1) if stated else 0
    return [size * (stated_share if is_stated else share) for size, is_stated in asked]


def add_working_space(
    positions: "Positions", pieces: Sequence[Piece], plan: PagePlan, design: PageSettings
) -> list[Position]:
    """Returns the lines of answers that could not be put in their fixed places."""
    by_element, places = {piece.element: piece for piece in pieces}, dict(plan.places)
    misplaced = []
    for page, group in groupby(list(positions.extents(by_element)), lambda extent: extent.page):
        on_page = [(by_element[extent.element], extent) for extent in group]
        free = positions.heights[page] - on_page[-1][1].bottom
        asked = [(piece.space_mm, piece.is_stated) for piece, _ in on_page]
        spaces = shared_space(asked, free, design)
        # How far each fixed line must drop. Room above one is cut to what that leaves.
        drops = {
            index: places[piece.at] - (extent.bottom if piece.role == "boxes" else extent.top)
            for index, (piece, extent) in enumerate(on_page)
            if piece.at in places
        }
        dropped = 0.0
        for index, (piece, _) in enumerate(on_page if drops else ()):
            most = min([free, *(drop for later, drop in drops.items() if later >= index)])
            wanted = drops[index] - dropped if index in drops else spaces[index]
            spaces[index] = max(min(wanted, most - dropped), 0)
            dropped += spaces[index]
            misplaced += [piece.at] if abs(drops.get(index, dropped) - dropped) > 0.03 else []
        pairs = zip(on_page, spaces, strict=True)
        if added := {piece.element: space for (piece, _), space in pairs if space}:
            positions.add_space(page, added)
    return misplaced
