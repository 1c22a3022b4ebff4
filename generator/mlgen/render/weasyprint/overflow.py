"""Whatever lies outside its page's margins is an error, since it could be clipped."""

from typing import Any

from weasyprint.formatting_structure import boxes

from mlgen.render.errors import LayoutError
from mlgen.render.weasyprint.images import strip_in

# CSS pixels by which a box may stray before it counts as off the page.
_SLACK = 1.5
_MEASURED = (boxes.TextBox, boxes.ReplacedBox, boxes.TableBox, boxes.InlineBlockBox)
_NAMES = {"table": "a table", "img": "a picture"}


def check_margins(document: Any) -> None:
    for number, page in enumerate(document.pages, 1):
        area = page._page_box
        left, top = area.content_box_x() - _SLACK, area.content_box_y()
        right, bottom = left + area.width + 2 * _SLACK, top + area.height + 4 * _SLACK
        for box in area.children[0].descendants():
            if isinstance(box, _MEASURED) and not getattr(box, "text", "").isspace():
                x, y = box.border_box_x(), box.border_box_y()
                # Fast layout has seen that what a strip holds is between the margins.
                is_aside = not strip_in(box) and (x < left or x + box.border_width() > right)
                if is_aside or y + box.border_height() > bottom:
                    text = getattr(box, "text", "") or box.element.get("alt")
                    text = text or getattr(getattr(box, "replacement", None), "speech", "")
                    what = f"'{text}'" if text else _NAMES.get(box.element_tag, "something")
                    raise LayoutError(
                        f"On page {number}{_under_heading(document, box)}, {what} would not fit. "
                        "Shorten it, or use smaller type or margins."
                    )


def _under_heading(document: Any, stray: Any) -> str:
    """Names the exercise or statistical table that the box belongs to."""
    title = ""
    for box in (each for page in document.pages for each in page._page_box.descendants()):
        strip = strip_in(box)
        for element in [each.element for each in strip.blocks] if strip else [box.element]:
            if element is not None and element.tag == "h2":
                own = (element.text or "") + "".join(each.tail or "" for each in element)
                title = element.get("data-bookmark") or " ".join(own.split())
        if box is stray:
            break
    return title and f", under '{title}'"


def strips_fit(document: Any) -> bool:
    """Whether each strip has the width that it was set in, as it may not if pages differ."""

    def fit(box: Any) -> bool:
        return all(
            abs(box.width - child.replacement.width) <= _SLACK if strip_in(child) else fit(child)
            for child in box.children
        )

    return all(fit(page._page_box) for page in document.pages)


def runs_hold(document: Any) -> bool:
    """Whether the strips that were foreseen to share a page do, and no others."""
    pairs = set()
    for number, page in enumerate(document.pages):
        area = page._page_box
        for box in area.descendants():
            if (strip := strip_in(box)) and strip.page is not None:
                pairs.add((number, strip.page))
                if box.content_box_y() + box.height > area.content_box_y() + area.height + _SLACK:
                    return False
    return all(len({*each}) == len(pairs) for each in zip(*pairs, strict=True))
