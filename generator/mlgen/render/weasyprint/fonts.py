"""One document's fonts, cut down to the glyphs in use by uharfbuzz.

WeasyPrint needs a system library for that, or falls back on fontTools, which takes seconds for one
Chinese name. It also cannot tell which letters a Bengali glyph stands for.
"""

from functools import partial
from typing import Any

import uharfbuzz

from mlgen.render.fast_layout.words import bengali_text

_LAYOUT_TABLES = (b"BASE", b"DSIG", b"GDEF", b"GPOS", b"GSUB", b"JSTF", b"MATH", b"STAT")


class SubsetFonts(dict[object, Any]):
    """Stands in for `Document.fonts`, to which each font is added as it is first painted."""

    def __setitem__(self, key: object, font: Any) -> None:
        font.subset = partial(_subset, font)
        super().__setitem__(key, font)


def _subset(font: Any, used: dict[int, str], _hinting: bool) -> None:
    if not used:
        return
    if font.family == "mlgen-bengali":
        font.to_unicode = {number: bengali_text(number) for number in font.to_unicode}
    plan = uharfbuzz.SubsetInput()
    plan.glyph_set.update(set(used))
    plan.flags = uharfbuzz.SubsetFlags.RETAIN_GIDS | uharfbuzz.SubsetFlags.NO_HINTING
    plan.drop_table_tag_set.update({int.from_bytes(tag) for tag in _LAYOUT_TABLES})
    face = uharfbuzz.Face(font.file_content, font.index)
    font.file_content = uharfbuzz.subset(face, plan).blob.data
    font.index = 0
