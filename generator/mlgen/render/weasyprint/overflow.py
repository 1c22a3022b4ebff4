"""Whatever lies outside its page's margins is an error, since it could be clipped."""

from typing import Any

from weasyprint.formatting_structure import boxes

from mlgen.render.errors import LayoutError

# CSS pixels by which a box may stray before it counts as off the page.
_SLACK = 1.5
_MEASURED = (boxes.TextBox, boxes.ReplacedBox, boxes.TableBox, boxes.InlineBlockBox)


def check_margins(document: Any) -> None:
    for number, page in enumerate(document.pages, 1):
        area = page._page_box
        left, top = area.content_box_x() - _SLACK, area.content_box_y()
        right, bottom = left + area.width + 2 * _SLACK, top + area.height + 4 * _SLACK
        for box in area.children[0].descendants():
            if isinstance(box, _MEASURED) and not getattr(box, "text", "").isspace():
                x, y = box.border_box_x(), box.border_box_y()
                if x < left or x + box.border_width() > right or y + box.border_height() > bottom:
                    text = getattr(box, "text", "") or box.element.get("alt")
                    what = text or f"a <{box.element_tag}>"
                    raise LayoutError(f"On page {number}, '{what}' would not fit. Shorten it.")
