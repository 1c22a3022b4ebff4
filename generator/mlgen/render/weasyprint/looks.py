"""A computed style as fast layout's look."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.look import Display, Length, Look, Sides
from mlgen.render.weasyprint.obeyed import is_unset, says_no_more
from mlgen.render.weasyprint.text_styles import INHERITED, alignment_of, colour_of, text_style
from mlgen.render.weasyprint.typefaces import Typefaces

_SIDES = Sides._fields
_DISPLAYS: dict[tuple[str, ...], Display] = {
    ("none",): "none",
    ("block", "flow"): "block",
    ("block", "flow-root"): "block",
    ("block", "flow", "list-item"): "block",
    ("inline", "flow"): "inline",
    ("inline", "flow-root"): "inline-block",
    ("block", "table"): "table",
    ("table-header-group",): "rows",
    ("table-row-group",): "rows",
    ("table-row",): "row",
    ("table-cell",): "cell",
}
# These are more than their style and their text.
_SPECIAL_TAGS = {"a", "object", "embed", "input", "button", "select", "textarea"}
_BREAKS = {"auto", "avoid", "page", "left", "right", "recto", "verso"}


def look_of(element: Element, styles: Mapping[str | None, Any], typefaces: Typefaces) -> Look:
    """`styles` has the element's own under None, and those of its pseudo-elements."""
    style = styles[None]
    display = _DISPLAYS.get(style["display"], "other")
    if display != "none" and style["float"] != "none":
        display = "float"
    elif display == "inline" and element.tag in ("img", "br"):
        display = "image" if element.tag == "img" else "break"
    if display in ("none", "other"):
        return Look(display, is_plain=False)
    is_closed = (
        element.tag in _SPECIAL_TAGS
        or element.tag.startswith("{")
        or (element.tag == "img" and display != "image")
        or style["position"] not in ("static", "relative")
        or {"first-line", "first-letter"} & styles.keys()
        # WeasyPrint reads these from the text, which it must then have.
        or "content()" in repr(style["string_set"])
    )
    try:
        look = _look(style, display, typefaces)
    except UnsupportedError:
        return Look(display, is_plain=False)
    if display == "break":
        return look
    before, after = (_generated(styles.get(name), typefaces) for name in ("before", "after"))
    is_plain = (
        look.is_plain
        and element.tag not in ("html", "body")
        and "aria-hidden" not in element.attrib
    )
    if display in ("table", "rows", "row"):
        is_plain = is_plain and not (before or after)
    if is_closed or (look.bookmark and not look.bookmark[1] and (not is_plain or len(element))):
        return replace(look, is_plain=False, text=None)
    return replace(look, is_plain=is_plain, before=before, after=after)


def margin_look(style: Any, typefaces: Typefaces) -> Look | None:
    """The look of a box in a page's margin, unless it is more than text at mid height."""
    said = style.cascaded.keys() - INHERITED - {"content", "width", "vertical_align"}
    with suppress(UnsupportedError):
        if style["vertical_align"] == "middle" and not said:
            return _look(style, "block", typefaces)
    return None


def _look(style: Any, display: Display, typefaces: Typefaces) -> Look:
    text = text_style(style, typefaces)
    is_plain = says_no_more(style, display)
    if "list-item" in style["display"] or style["display"] == ("block", "flow-root"):
        is_plain = display == "float" and is_plain
    align = style["vertical_align"]
    align = 0 if align == "baseline" or display in ("block", "table", "float") else align
    is_plain &= isinstance(align, int | float) or display in ("rows", "row", "cell")
    is_plain &= display != "float" or style["float"] == "right"
    if display in ("image", "break"):
        return Look(display, is_plain, text, vertical_align=align, max_width=_most(style, 0))
    border = Sides(*(style[f"border_{side}_width"] for side in _SIDES))
    margins = [style[f"margin_{side}"] for side in _SIDES]
    margin, margin_share = _sides(margins)
    padding, padding_share = _sides([style[f"padding_{side}"] for side in _SIDES])
    is_relative = any(margin_share + padding_share)
    is_sized_outside = style["box_sizing"] != "content-box" and any(padding_share)
    if is_relative and (display != "block" or is_sized_outside):
        raise UnsupportedError
    inset = [
        0 if style["box_sizing"] == "content-box" else a + b
        for a, b in zip(border, padding, strict=True)
    ]
    if not all(is_unset(style, name) for name in ("min_width", "column_width")):
        raise UnsupportedError
    colours, background = tuple[str, ...](("",) * 4), ""
    try:
        colours = tuple(colour_of(style, f"border_{side}_color") for side in _SIDES)
        background = colour_of(style, "background_color")
    except UnsupportedError:
        is_plain = False
    is_plain &= all(style[f"border_{side}_style"] in ("solid", "none") for side in _SIDES)
    is_plain &= {style["break_before"], style["break_after"], style["break_inside"]} <= _BREAKS
    height, most_height = style["height"], style["max_height"]
    gap = style["column_gap"]
    return Look(
        display,
        is_plain,
        text,
        alignment=alignment_of(style),
        indent=_pixels(style["text_indent"]),
        vertical_align=align,
        margin=margin,
        shares=(margin_share, padding_share) if is_relative else None,
        auto_margins=(margins[3] == "auto", margins[1] == "auto"),
        border=border,
        border_colours=colours,
        padding=padding,
        background=background,
        width=None if style["width"] == "auto" else _length(style["width"], inset[1] + inset[3]),
        max_width=_most(style, inset[1] + inset[3]),
        height=None if height == "auto" else max(_pixels(height) - inset[0] - inset[2], 0),
        max_height=_length(most_height, 0).pixels or math.inf,
        columns=(1, 0)
        if style["column_count"] == "auto"
        else (style["column_count"], text.size if gap == "normal" else _pixels(gap)),
        spacing=None if style["border_collapse"] == "collapse" else style["border_spacing"],
        has_fixed_columns=style["table_layout"] == "fixed",
        break_before=style["break_before"],
        break_after=style["break_after"],
        stays_whole=style["break_inside"] == "avoid",
        clears=style["clear"] != "none",
        bookmark=_bookmark(style),
    )


def _generated(style: Any, typefaces: Typefaces) -> tuple[Look | None, str] | None:
    if style is None or isinstance(style["content"], str) or style["display"] == ("none",):
        return None
    if style["display"] == ("inline", "flow") and all(
        kind == "string" for kind, _ in style["content"]
    ):
        try:
            look = _look(style, "inline", typefaces)
        except UnsupportedError:
            return None, ""
        return look if look.is_plain else None, "".join(text for _, text in style["content"])
    return None, ""


def _bookmark(style: Any) -> tuple[int, str] | None:
    match style["bookmark_level"], style["bookmark_label"]:
        case "none", _:
            return None
        case level, (("attr()", (attribute, *_)),):
            return level, attribute
        case level, (("content()", "text"),):
            return level, ""
    raise UnsupportedError


def _sides(values: Sequence[Any]) -> tuple[Sides, Sides]:
    """In pixels, and in shares of the parent's width."""
    pixels, shares = zip(
        *(Length(0) if each == "auto" else _length(each, 0) for each in values), strict=True
    )
    return Sides(*pixels), Sides(*shares)


def _most(style: Any, less: float) -> Length:
    return _length(style["max_width"], less)


def _length(value: Any, less: float) -> Length:
    if getattr(value, "unit", None) == "%":
        return Length(-less, value.value / 100)
    return Length(_pixels(value) - less)


def _pixels(value: Any) -> float:
    if getattr(value, "unit", None) != "px":
        raise UnsupportedError
    return float(value.value)
