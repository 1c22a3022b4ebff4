"""Every use of WeasyPrint's private API. A raster test guards it against new releases.

Formulas are painted as glyphs straight onto the page, which is many times faster than SVG.
"""

import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any
from xml.etree import ElementTree

import uharfbuzz
from weasyprint.formatting_structure import boxes
from weasyprint.images import SVGImage
from weasyprint.pdf.fonts import Font
from weasyprint.text.line_break import Layout

from mlgen.locations import FONTS
from mlgen.render.formulas import UNITS_PER_EM, Formula

# CSS pixels by which a box may stray before it counts as off the page.
_SLACK = 1.5
_MEASURED = (boxes.TextBox, boxes.ReplacedBox, boxes.TableBox, boxes.InlineBlockBox)
_LAYOUT_TABLES = (b"BASE", b"DSIG", b"GDEF", b"GPOS", b"GSUB", b"JSTF", b"MATH", b"STAT")


class FormulaImage:
    """WeasyPrint's image protocol for one formula, padded below to `depth`."""

    def __init__(self, formula: Formula, depth: float, fonts: "MathFont") -> None:
        self._formula = formula
        self._total = formula.height + depth
        self._fonts = fonts

    def get_intrinsic_size(
        self, _resolution: float, font_size: float
    ) -> tuple[float, float, float]:
        scale = font_size / UNITS_PER_EM
        return self._formula.width * scale, self._total * scale, self._formula.width / self._total

    def draw(self, stream: Any, width: float, _height: float, style: Any) -> None:
        formula = self._formula
        scale = width / formula.width
        shapes = formula.shapes()
        if shapes is None:
            image = SVGImage(ElementTree.fromstring(formula.svg), None, None, None)
            image.draw(stream, width, (formula.height + formula.depth) * scale, style)
            return
        glyphs, rules = shapes
        font, _ = stream.add_font(self._fonts.pango_font(style))
        for glyph in {glyph for glyph, *_ in glyphs} - font.to_unicode.keys():
            font.widths[glyph], font.to_unicode[glyph] = _glyph_facts(glyph)
        stream.set_color(style["color"])
        stream.transform(a=scale, d=-scale, e=-formula.left * scale, f=formula.height * scale)
        placed = (f"{size} 0 0 {size} {x} {y} Tm<{glyph:04x}>Tj" for glyph, x, y, size in glyphs)
        ruled = "".join(" ".join(rule) + " re f " for rule in rules)
        text = f"{ruled}BT/{font.hash} {UNITS_PER_EM} Tf {' '.join(placed)} ET"
        stream.stream.append(text.encode())


class MathFont:
    """Pango's handle on the maths font, which the stylesheet gives to every formula."""

    def __init__(self) -> None:
        self._layout: Any = None
        self._font: Any = None

    def pango_font(self, style: Any) -> Any:
        if self._layout is None:
            # The font lives only as long as its layout.
            self._layout = Layout(style)
            self._layout.set_text("1")
            line, _ = self._layout.get_first_line()
            self._font = line.runs[0].data.item.analysis.font
        return self._font


def strays(document: Any) -> Iterator[tuple[int, str]]:
    """The page number and text of whatever lies outside its page's margins."""
    for number, page in enumerate(document.pages, 1):
        area = page._page_box
        left, top = area.content_box_x() - _SLACK, area.content_box_y()
        right, bottom = left + area.width + 2 * _SLACK, top + area.height + 4 * _SLACK
        for box in area.children[0].descendants():
            if isinstance(box, _MEASURED):
                x, y = box.border_box_x(), box.border_box_y()
                if x < left or x + box.border_width() > right or y + box.border_height() > bottom:
                    yield number, getattr(box, "text", "") or f"a <{box.element_tag}>"


def _subset(font: Any, used: dict[int, str], _hinting: bool) -> None:
    """WeasyPrint falls back on fontTools, which takes seconds for one Chinese name."""
    if not used:
        return
    plan = uharfbuzz.SubsetInput()
    plan.glyph_set.update(set(used))
    plan.flags = uharfbuzz.SubsetFlags.RETAIN_GIDS | uharfbuzz.SubsetFlags.NO_HINTING
    plan.drop_table_tag_set.update({int.from_bytes(tag) for tag in _LAYOUT_TABLES})
    face = uharfbuzz.Face(font.file_content, font.index)
    font.file_content = uharfbuzz.subset(face, plan).blob.data
    font.index = 0


Font.subset = _subset


@cache
def _glyph_facts(glyph: int) -> tuple[int, str]:
    """A glyph's advance and the text that copying it gives."""
    font, characters = _math_font()
    base = font.glyph_from_string(font.glyph_to_string(glyph).partition(".")[0])
    character = characters.get(glyph) or characters.get(base, " ")
    return font.get_glyph_h_advance(glyph), unicodedata.normalize("NFKC", character)


@cache
def _math_font() -> tuple[Any, dict[int, str]]:
    face = uharfbuzz.Face((FONTS / "STIXTwoMath-Regular.ttf").read_bytes())
    font = uharfbuzz.Font(face)
    points = sorted(face.unicodes, reverse=True)
    return font, {font.get_nominal_glyph(point): chr(point) for point in points}
