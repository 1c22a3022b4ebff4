"""A page's footer and header by fast layout, where each is one plain line."""

from typing import Any, NamedTuple

from weasyprint.formatting_structure import boxes, build
from weasyprint.layout.background import layout_box_backgrounds
from weasyprint.layout.page import make_margin_boxes

from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.graphic import Graphic
from mlgen.render.fast_layout.look import Length, Look
from mlgen.render.fast_layout.paragraphs import Paragraph
from mlgen.render.figures.drawing import Point
from mlgen.render.weasyprint.looks import margin_look
from mlgen.render.weasyprint.typefaces import Typefaces

_TEXTS = {"string", "string()", "counter()"}


class _Plain(NamedTuple):
    """`share` is how much of its row it may take without meeting another box."""

    side: str
    style: Any
    look: Look
    share: float = 1


class MarginBoxes:
    """Belongs to one cascade, whose pages share their styles."""

    def __init__(self, typefaces: Typefaces) -> None:
        self._typefaces = typefaces
        self._plans: dict[int, list[_Plain] | None] = {}

    def lines(
        self, context: Any, page: Any, styles: dict[str | None, Any]
    ) -> list[tuple[Graphic, Point]]:
        """What to paint, and where. Or nothing, with WeasyPrint's own boxes put on the page."""
        if id(styles) not in self._plans:
            self._plans[id(styles)] = self._plan(styles)
        state = context.page_maker[context.current_page][3]
        try:
            if (plan := self._plans[id(styles)]) is not None:
                return [_line(context, page, state, each) for each in plan]
        except UnsupportedError:
            pass
        context.style_for.shows_margins = True
        made = tuple(make_margin_boxes(context, page, state))
        context.style_for.shows_margins = False
        for box in made:
            layout_box_backgrounds(page, box, context.get_image_from_uri)
        page.children += made
        return []

    def _plan(self, styles: dict[str | None, Any]) -> list[_Plain] | None:
        plan = []
        for name, style in styles.items():
            if name in (None, "@footnote", "@note-area") or isinstance(style["content"], str):
                continue
            side, _, place = str(name)[1:].partition("-")
            look = margin_look(style, self._typefaces)
            is_text = all(kind in _TEXTS for kind, _ in style["content"])
            if side not in ("top", "bottom") or not (look and is_text and look.alignment == place):
                return None
            plan.append(_Plain(side, style, look))
        for index, each in enumerate(plan):
            row = [other.look.alignment for other in plan if other.side == each.side]
            if each.look.width and (len(row) > 1 or each.look.width != Length(0, 1)):
                return None
            if len(row) > 1:
                plan[index] = each._replace(share=1 / 3 if "center" in row else 1 / 2)
        return plan


def _line(context: Any, page: Any, state: Any, box: _Plain) -> tuple[Graphic, Point]:
    texts = build.content_to_boxes(
        box.style, boxes.MarginBox(box.side, box.style), *state[:2], context.get_image_from_uri,
        context.target_collector, context.counter_style, context, page,
    )  # fmt: skip
    width, room = page.border_width(), getattr(page, f"margin_{box.side}")
    paragraph = Paragraph(tuple(each.text for each in texts), box.look, width)
    graphic = paragraph.lines(width).graphic(width)
    if graphic.depth > room or (box.share < 1 and paragraph.widest > box.share * width):
        raise UnsupportedError
    top = 0 if box.side == "top" else page.margin_height() - room
    return graphic, (page.margin_left, top + (room - graphic.depth) / 2)
