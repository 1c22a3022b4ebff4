"""Quick routes through WeasyPrint's hottest functions, for the cases that our pages are full of.

Each gives what the stock function would, and leaves it any other case. This is private API.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from weasyprint import draw
from weasyprint.css import ComputedStyle
from weasyprint.css.properties import INHERITED, INITIAL_NOT_COMPUTED, INITIAL_VALUES
from weasyprint.formatting_structure import boxes
from weasyprint.layout import background, block

_SIDES = ("top", "right", "bottom", "left")
_USED_LENGTHS = (
    *(f"{name}_{side}" for name in ("margin", "padding") for side in _SIDES),
    *(f"border_{side}_width" for side in _SIDES),
    *(f"{limit}{axis}" for limit in ("", "min_", "max_") for axis in ("width", "height")),
)
# Properties that are simply inherited or initial when no rule sets them.
_PLAIN = {
    key
    for key in INITIAL_VALUES.keys() - INITIAL_NOT_COMPUTED - {"float", "position", "page"}
    if not key.startswith("text_decoration_")
}
_stock_value, _stock_lengths = ComputedStyle.__missing__, block.resolve_percentages
_stock_border, _stock_backgrounds = draw.draw_border, background.layout_box_backgrounds
_UNADORNED = dict.fromkeys(
    [f"border_{end}_{side}_radius" for end in ("top", "bottom") for side in ("left", "right")],
    (0, 0),
) | {"background": None}


@contextmanager
def shortcuts() -> Iterator[None]:
    """Only for the shipped stylesheets: no logical properties, flex, grid, radii or shadows."""
    routes = [
        (ComputedStyle, "__missing__", _value),
        (block, "resolve_percentages", _lengths),
        (boxes.Box, "is_in_normal_flow", _is_in_flow),
        (background, "layout_box_backgrounds", _backgrounds),
        (draw, "draw_border", _border),
    ]
    with ExitStack() as undoing:
        for owner, name, route in routes:
            undoing.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, route)
        yield


def _is_in_flow(box: Any) -> bool:
    return box.style["float"] == "none" and box.style["position"] in ("static", "relative")


def _backgrounds(page: Any, box: Any, images: Any, *others: Any, **options: Any) -> None:
    cascaded = getattr(box.style, "cascaded", ())
    is_painted = box is page or "background_color" in cascaded or "background_image" in cascaded
    if is_painted or not isinstance(box, boxes.Box):  # a list's marker is only a placeholder
        _stock_backgrounds(page, box, images, *others, **options)
        return
    vars(box).update(_UNADORNED)
    for child in box.all_children():
        _backgrounds(page, child, images)


def _value(style: Any, key: str) -> Any:
    if key not in _PLAIN or key in style.cascaded or style.parent_style is None:
        return _stock_value(style, key)
    style[key] = value = style.parent_style[key] if key in INHERITED else INITIAL_VALUES[key]
    return value


def _lengths(box: Any, container: Any) -> None:
    """Boxes that share a style and a container's size share their margins and so on."""
    if not isinstance(container, boxes.Box):
        _stock_lengths(box, container)
        return
    known = vars(box.style).setdefault("used_lengths", {})
    size = container.width, container.height
    if size in known:
        vars(box).update(known[size])
    else:
        _stock_lengths(box, container)
        known[size] = {name: getattr(box, name) for name in _USED_LENGTHS}


def _border(stream: Any, box: Any) -> None:
    """Solid rules above and below are rectangles, and need no clipping to mitre their ends."""
    top, bottom, style = box.border_top_width, box.border_bottom_width, box.style
    is_solid = {style["border_top_style"], style["border_bottom_style"]} <= {"none", "solid"}
    if box.border_left_width or box.border_right_width or not is_solid:
        _stock_border(stream, box)
        return
    for side, thickness in (("top", top), ("bottom", bottom)):
        if thickness:
            y = box.border_box_y() + (side == "bottom") * (box.border_height() - thickness)
            colour = style[f"border_{side}_color"]
            with stream.artifact(), stream.stacked():
                stream.set_color(style["color"] if colour == "currentcolor" else colour)
                stream.rectangle(box.border_box_x(), y, box.border_width(), thickness)
                stream.fill()
