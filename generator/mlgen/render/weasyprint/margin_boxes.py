"""A page's footer and header by fast layout, where each is one plain line."""

from typing import Any

from weasyprint.formatting_structure import boxes, build
from weasyprint.layout.background import layout_box_backgrounds
from weasyprint.layout.page import make_margin_boxes

from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.graphic import Graphic
from mlgen.render.fast_layout.look import Length, Look
from mlgen.render.fast_layout.paragraphs import paragraph_graphic
from mlgen.render.figures.drawing import Point
from mlgen.render.weasyprint.looks import margin_look
from mlgen.render.weasyprint.typefaces import Typefaces

_TEXTS = {"string", "string()", "counter()"}


class MarginBoxes:
    """Belongs to one cascade, whose pages share their styles."""

    def __init__(self, typefaces: Typefaces) -> None:
        self._typefaces = typefaces
        self._plans: dict[int, list[tuple[str, Any, Look]] | None] = {}

    def lines(
        self, context: Any, page: Any, styles: dict[str | None, Any]
    ) -> list[tuple[Graphic, Point]]:
        """What to paint, and where. Or nothing, with WeasyPrint's own boxes put on the page."""
        if id(styles) not in self._plans:
            self._plans[id(styles)] = self._plan(styles)
        state = context.page_maker[context.current_page][3]
        try:
            if (plan := self._plans[id(styles)]) is not None:
                return [_line(context, page, state, *each) for each in plan]
        except UnsupportedError:
            pass
        context.style_for.shows_margins = True
        made = tuple(make_margin_boxes(context, page, state))
        context.style_for.shows_margins = False
        for box in made:
            layout_box_backgrounds(page, box, context.get_image_from_uri)
        page.children += made
        return []

    def _plan(self, styles: dict[str | None, Any]) -> list[tuple[str, Any, Look]] | None:
        plan: dict[str, tuple[str, Any, Look]] = {}
        for name, style in styles.items():
            if name in (None, "@footnote", "@note-area") or isinstance(style["content"], str):
                continue
            side, _, place = str(name)[1:].partition("-")
            look = margin_look(style, self._typefaces)
            is_text = all(kind in _TEXTS for kind, _ in style["content"])
            if side in plan or side not in ("top", "bottom") or not look or not is_text:
                return None
            if look.alignment != place or look.width not in (None, Length(0, 1)):
                return None
            plan[side] = side, style, look
        return [*plan.values()]


def _line(
    context: Any, page: Any, state: Any, side: str, style: Any, look: Look
) -> tuple[Graphic, Point]:
    texts = build.content_to_boxes(
        style, boxes.MarginBox(side, style), *state[:2], context.get_image_from_uri,
        context.target_collector, context.counter_style, context, page,
    )  # fmt: skip
    content = tuple(box.text for box in texts)
    graphic = paragraph_graphic.__wrapped__(content, look, page.border_width())
    room = page.margin_top if side == "top" else page.margin_bottom
    if graphic.depth > room:
        raise UnsupportedError
    top = 0 if side == "top" else page.margin_height() - room
    return graphic, (page.margin_left, top + (room - graphic.depth) / 2)
