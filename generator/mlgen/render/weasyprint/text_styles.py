"""The part of a computed style that text inherits, as fast layout's style of text."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import pyphen
from tinycss2.color4 import Color
from weasyprint.css import properties
from weasyprint.text.line_break import strut

from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.look import TextStyle
from mlgen.render.weasyprint.typefaces import PROPERTIES, Typefaces

INHERITED = properties.INHERITED
_OBEYED = {
    *PROPERTIES, "color", "font_size", "line_height", "text_align_all", "text_indent",
    "text_transform", "white_space", "hyphens", "hyphenate_limit_chars", "border_collapse",
    "border_spacing", "text_align_last",
}  # fmt: skip
# These matter only to what is left to WeasyPrint: lists, pictures, captions, a word that is longer
# than its line, and a paragraph that is cut at a page's end.
_IDLE = {
    "list_style_type", "list_style_image", "quotes", "image_rendering", "image_resolution",
    "caption_side", "overflow_wrap", "orphans", "widows", "tab_size", "color_scheme",
}  # fmt: skip
_OTHERS = [
    *(INHERITED & properties.INITIAL_VALUES.keys()) - _OBEYED - _IDLE,
    "text_decoration_line",
]
_TRANSFORMS: dict[str, Callable[[str], str]] = {
    "none": str,
    "uppercase": str.upper,
    "lowercase": str.lower,
}
# Caches know a style of text by its identity.
_shared = cache(TextStyle)
_ALIGNMENTS = {"start": "left", "end": "right"}


def text_style(style: Any, typefaces: Typefaces) -> TextStyle:
    colour = colour_of(style, "color")
    if (
        any(style[name] != properties.INITIAL_VALUES[name] for name in _OTHERS)
        or style["text_align_last"]
        not in ("auto", style["text_align_all"].replace("justify", "start"))
        or style["white_space"] not in ("normal", "nowrap")
        or style["text_transform"] not in _TRANSFORMS
        or not (colour and style["font_size"])
    ):
        raise UnsupportedError
    line, baseline = strut(style)
    is_hyphenated = style["hyphens"] == "auto" and style["lang"]
    return _shared(
        typefaces.of(style),
        style["font_size"],
        baseline,
        line - baseline,
        colour,
        style["white_space"] == "normal",
        _TRANSFORMS[style["text_transform"]],
        _hyphenator(style["lang"], *style["hyphenate_limit_chars"]) if is_hyphenated else None,
    )


def alignment_of(style: Any) -> str:
    return _ALIGNMENTS.get(style["text_align_all"]) or str(style["text_align_all"])


def colour_of(style: Any, name: str) -> str:
    """The operator that fills with it, or nothing if it is clear."""
    colour = style["color"] if style[name] == "currentcolor" else style[name]
    if not isinstance(colour, Color) or colour.alpha not in (0, 1):
        raise UnsupportedError
    if colour.space not in ("srgb", "hsl", "hwb"):
        raise UnsupportedError
    return fill_operator(colour) if colour.alpha else ""


def fill_operator(colour: Any) -> str:
    return _fill(colour.space, *colour.coordinates)


@cache
def _fill(space: str, *coordinates: float) -> str:
    parts = [f"{each or 0:.4g}" for each in Color(space, coordinates, 1).to("srgb").coordinates]
    return f"{parts[0]} g" if len(set(parts)) == 1 else " ".join([*parts, "rg"])


@cache
def _hyphenator(
    language: str, shortest: int, left: int, right: int
) -> Callable[[str], Sequence[int]] | None:
    if not (known := pyphen.language_fallback(language)):
        return None
    dictionary = pyphen.Pyphen(lang=known, left=left, right=right)
    return lambda word: (
        dictionary.positions(word) if len(word) >= shortest and word.isalpha() else ()
    )
