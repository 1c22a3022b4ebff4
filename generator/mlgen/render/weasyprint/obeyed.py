"""The properties that fast layout obeys. Any other that is set leaves the element to WeasyPrint."""

from typing import Any

from weasyprint.css.properties import INHERITED, INITIAL_VALUES

from mlgen.render.fast_layout.look import Display, Sides


def _each_side(*patterns: str) -> set[str]:
    return {pattern.format(side) for pattern in patterns for side in Sides._fields}


# Without a border, a picture behind or a line under the text, these show nothing.
_IDLE = {"box_sizing", "text_decoration_color", "background_position"}
_ALWAYS = {"display", *_IDLE, *_each_side("border_{}_color"), *INHERITED}
_FRAME = {"background_color", *_each_side("border_{}_width", "border_{}_style")}
_BOX = {"width", "max_width", *_FRAME, *_each_side("margin_{}", "padding_{}")}
_FLOW = {"break_before", "break_after", "break_inside", "clear", "vertical_align"}
_OBEYED: dict[Display, set[str]] = {
    "block": {*_BOX, *_FLOW, "height", "bookmark_level", "bookmark_label"},
    "table": _BOX - {"max_width"} | _FLOW,
    "rows": {*_FRAME, "vertical_align", "break_inside"},
    "row": {*_FRAME, "vertical_align", "break_inside"},
    "cell": {*_BOX, "vertical_align"},
    "inline": {"content", *_each_side("margin_{}", "padding_{}")},
    "inline-block": {*_BOX, "height", "vertical_align"},
    "float": {*_BOX, "float"},
    "image": {"vertical_align", "max_width", "overflow"},
}


def says_no_more(style: Any, display: Display) -> bool:
    """What text inherits is weighed in text_styles.py."""
    unknown = style.cascaded.keys() - _ALWAYS - _OBEYED.get(display, set())
    return all(is_unset(style, name) for name in unknown)


def is_unset(style: Any, name: str) -> bool:
    """A variable counts only through the properties that use it."""
    if name.startswith("__"):
        return True
    value, initial = style[name], INITIAL_VALUES[name]
    is_same = (tuple(value) if isinstance(value, list) else value) == initial
    return is_same or (name in style.cascaded and style.cascaded[name][0] in ("initial", initial))
