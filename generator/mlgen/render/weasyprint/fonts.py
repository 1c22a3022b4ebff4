"""One document's fonts, cut down to the glyphs in use by uharfbuzz.

WeasyPrint needs a system library for that, or falls back on fontTools, which takes seconds for one
Chinese name or one variable font. It also cannot tell which letters a Bengali glyph stands for.
"""

from functools import lru_cache, partial
from typing import Any

import uharfbuzz

from mlgen.render.fast_layout.faces import BENGALI
from mlgen.render.fast_layout.words import bengali_text

_LAYOUT_TABLES = (b"BASE", b"DSIG", b"GDEF", b"GPOS", b"GSUB", b"JSTF", b"MATH", b"STAT")


class SubsetFonts(dict[object, Any]):
    """Stands in for `Document.fonts`, to which each font is added as it is first painted."""

    def __setitem__(self, key: object, font: Any) -> None:
        font.subset = partial(_subset, font)
        super().__setitem__(key, font)


def axes_of(font: Any, face: Any) -> dict[str, float]:
    """Where a font stands on each axis of its file, if that is a variable one."""
    wanted = {"wght": font.weight, "ital": bool(font.style), **font.variations}
    return {axis.tag: wanted.get(axis.tag, axis.default_value) for axis in face.axis_infos}


def _subset(font: Any, used: dict[int, str], _hinting: bool) -> None:
    if not used:
        return
    if font.family == "mlgen-bengali":
        font.to_unicode = {number: bengali_text(BENGALI, number) for number in font.to_unicode}
    face = _face(font.file_content, font.index)
    font.file_content = _cut_down(face, frozenset(used), *axes_of(font, face).items())
    font.index, font.tables = 0, [each for each in font.tables if each != "fvar"]


@lru_cache(maxsize=12)
def _face(file: bytes, index: int) -> Any:
    return uharfbuzz.Face(file, index)


# Most papers of a class use the same glyphs.
@lru_cache(maxsize=100)
def _cut_down(face: Any, glyphs: frozenset[int], *axes: tuple[str, float]) -> bytes:
    plan = uharfbuzz.SubsetInput()
    plan.glyph_set.update(set(glyphs))
    plan.flags = uharfbuzz.SubsetFlags.RETAIN_GIDS | uharfbuzz.SubsetFlags.NO_HINTING
    plan.drop_table_tag_set.update({int.from_bytes(tag) for tag in _LAYOUT_TABLES})
    for axis, value in axes:
        plan.pin_axis_location(face, axis, value)
    return bytes(uharfbuzz.subset(face, plan).blob.data)
