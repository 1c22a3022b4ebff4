"""A table that may run over pages, as a strip for each row.

Each strip has the headings above its row, and a margin that pulls it up by their height. At the top
of a page the margin goes and the headings show. Anywhere else they are dropped.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from xml.etree.ElementTree import Element

from msgspec import structs

from mlgen.render.fast_layout.graphic import Graphic, stacked
from mlgen.render.fast_layout.look import Look
from mlgen.render.fast_layout.strips import Block, Strip
from mlgen.render.tags import artifact, without_marks


def row_strips(
    look: Look, x: float, headings: Sequence[Graphic], rows: Sequence[Graphic]
) -> list[Strip]:
    width = look.inset.left + rows[0].width + look.inset.right

    def strip(graphic: Graphic, is_first: bool = False, is_last: bool = False) -> Strip:
        part = _part(look, is_first, is_last)
        height = part.inset.top + graphic.depth + part.inset.bottom
        return Strip([Block(Element(""), part, x, 0, width, height, graphic)], height, graphic.tags)

    head = stacked(headings)
    unread = without_marks(head.operators).replace("/Artifact ", "/Span ")
    again, strips = structs.replace(head, operators=artifact(unread), tags=()), list[Strip]()
    for number, row in enumerate(rows, 1):
        above = strip(again if strips else head, is_first=True)
        if strips:
            above.margin_top, above.repeated = -above.height, above.blocks[0]
        above.extend(strip(row, is_last=number == len(rows)))
        strips.append(above)
    return strips


@lru_cache(maxsize=100)
def _part(look: Look, is_first: bool, is_last: bool) -> Look:
    """The table's frame, open where the table goes on."""
    border, padding = (
        sides._replace(top=sides.top * is_first, bottom=sides.bottom * is_last)
        for sides in (look.border, look.padding)
    )
    return replace(look, border=border, padding=padding)
