"""WeasyPrint's private API, used here, in tagging.py and in shortcuts.py. Tests guard it.

Formulas and galleys are painted as glyphs straight onto the page.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from types import SimpleNamespace
from typing import Any, cast
from xml.etree import ElementTree

import pydyf
import uharfbuzz
import weasyprint
from tinycss2.color4 import Color
from tinyhtml5 import inputstream
from weasyprint import draw, layout
from weasyprint.formatting_structure import boxes
from weasyprint.html import HTML_HANDLERS
from weasyprint.images import SVGImage
from weasyprint.layout import block
from weasyprint.layout.percent import resolve_percentages
from weasyprint.pdf.fonts import Font
from weasyprint.text.line_break import Layout

from mlgen.render.fast_layout.blocks import Leaf
from mlgen.render.fast_layout.graphic import BENGALI, BOLD, ITALIC, MATH, Glyph, Graphic
from mlgen.render.fast_layout.inline import line_graphic, word_gap
from mlgen.render.fast_layout.paragraphs import BlockStyle
from mlgen.render.fast_layout.words import UnsupportedError, bengali_text, glyph_facts
from mlgen.render.figures.drawing import Point
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.images import Image
from mlgen.render.tags import without_marks

FOOTER = "galley:footer"
# CSS pixels by which a box may stray before it counts as off the page.
_SLACK = 1.5
# A galley cannot break across pages, so one taller than this many pixels stays HTML.
_TALLEST_GALLEY = 800
_MEASURED = (boxes.TextBox, boxes.ReplacedBox, boxes.TableBox, boxes.InlineBlockBox)
_LAYOUT_TABLES = (b"BASE", b"DSIG", b"GDEF", b"GPOS", b"GSUB", b"JSTF", b"MATH", b"STAT")


class Painter:
    """Paints graphic with the fonts of one FontConfiguration."""

    def __init__(self) -> None:
        # Pango's font for each face, and the layout that keeps it alive.
        self._faces: dict[int, tuple[Any, Any]] = {}
        self._fonts: dict[int, Any] = {}
        self._registered: set[Glyph] = set()

    def start_document(self) -> None:
        self._fonts, self._registered = {}, set()

    def paint(
        self, stream: Any, graphic: Graphic, scale: float, style: Any, at: Point = (0, 0)
    ) -> None:
        for glyph in sorted(graphic.glyphs - self._registered):
            face, number = glyph
            if face not in self._fonts:
                self._fonts[face], _ = stream.add_font(self._pango_font(face, style))
            font = self._fonts[face]
            font.widths[number], font.to_unicode[number] = glyph_facts(glyph)
            self._registered.add(glyph)
        operators = graphic.operators
        for face, font in self._fonts.items():
            operators = operators.replace(f"/@{face}", f"/{font.hash}")
        placing = (
            f"{scale:.6f} 0 0 {-scale:.6f} {at[0]:.3f} {at[1] + graphic.height * scale:.3f} cm "
        )
        stream.stream.append(f"q {_fill(style['color'])}{placing}{operators} Q".encode())

    def paint_space(self, stream: Any, text: Any) -> None:
        """A space after a box of WeasyPrint's text, which drops the one at a line's end."""
        end = (
            text.position_x + text.width,
            text.position_y + text.baseline - text.style["font_size"],
        )
        graphic = _space()._replace(height=UNITS_PER_EM)
        self.paint(stream, graphic, text.style["font_size"] / UNITS_PER_EM, text.style, end)

    def _pango_font(self, face: int, like: Any) -> Any:
        if face not in self._faces:
            style = like.copy()
            family = {MATH: "math", BENGALI: "bengali", BENGALI + BOLD: "bengali"}.get(face, "text")
            emphasis = face - BENGALI if family == "bengali" else face
            style["font_family"] = (f"mlgen-{family}",)
            style["font_weight"] = 700 if emphasis & BOLD else 400
            style["font_style"] = "italic" if emphasis & ITALIC else "normal"
            sample = Layout(style)
            sample.set_text("1")
            self._faces[face] = sample.get_first_line()[0].runs[0].data.item.analysis.font, sample
        return self._faces[face][0]


class PaintedImage:
    """WeasyPrint's image protocol for a formula or a figure."""

    def __init__(self, image: Image, painter: Painter) -> None:
        self._image = image
        self.reading = image.reading
        self._painter = painter

    def get_intrinsic_size(self, _resolution: float, font_size: float) -> tuple[float, ...]:
        width, height = self._image.width, self._image.height
        return width * font_size / UNITS_PER_EM, height * font_size / UNITS_PER_EM, width / height

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        if self._image.graphic:
            self._painter.paint(stream, self._image.graphic, width / self._image.width, style)
        else:
            svg = SVGImage(ElementTree.fromstring(self._image.svg), None, None, None)
            svg._svg.font_config = style.font_config
            svg.draw(stream, width, height, style)


class BlockImage:
    """What stands in a galley's box. It is set once its width is known."""

    def __init__(self, leaf: Leaf, painter: Painter) -> None:
        self._leaf = leaf
        self._painter = painter
        self.graphic = Graphic(1, 0, 1, "")
        self._scale = 1.0
        # The numbers of its marks on the page. Without any, it is an artifact.
        self.marks: range | None = None

    def lay_out(self, box: Any, container: Any) -> None:
        style, auto = box.style, box.margin_left == "auto"
        if auto:
            box.margin_left = box.margin_right = 0
        box.width, self._scale = 0, style["font_size"] / UNITS_PER_EM
        room = container.width - box.margin_width()
        measure = BlockStyle(
            width=round(room / self._scale),
            leading=style["line_height"] * UNITS_PER_EM,
            indent=round(style["text_indent"].value / self._scale),
            alignment=style["text_align_all"],
            face=BOLD * (style["font_weight"] > 500) + ITALIC * (style["font_style"] == "italic"),
            slants=style["lang"] != "bn",
        )
        try:
            self.graphic = self._leaf.set(measure)
        except UnsupportedError:
            self._leaf.refused = True
        box.width, box.height = self.graphic.width * self._scale, self.graphic.depth * self._scale
        if box.margin_height() > _TALLEST_GALLEY:
            self._leaf.refused = True
        if auto:
            box.margin_left = box.margin_right = (room - box.width) / 2

    def paint(self, stream: Any, box: Any) -> None:
        corner = box.content_box_x(), box.content_box_y()
        if self.marks is None:
            operators = without_marks(self.graphic.operators)
        else:
            operators = self.graphic.operators % tuple(self.marks)
        graphic = self.graphic._replace(operators=operators)
        self._painter.paint(stream, graphic, self._scale, box.style, corner)


class Page(weasyprint.HTML):  # type: ignore[misc]
    """HTML without the browser's stylesheet, which takes longer to match than all of ours."""

    def _ua_stylesheets(self, forms: bool = False) -> list[Any]:
        return []


def strays(document: Any) -> Iterator[tuple[int, str]]:
    """The page number and text of whatever lies outside its page's margins."""
    for number, page in enumerate(document.pages, 1):
        area = page._page_box
        left, top = area.content_box_x() - _SLACK, area.content_box_y()
        right, bottom = left + area.width + 2 * _SLACK, top + area.height + 4 * _SLACK
        for box in area.children[0].descendants():
            if isinstance(box, _MEASURED) and not getattr(box, "text", "").isspace():
                x, y = box.border_box_x(), box.border_box_y()
                if x < left or x + box.border_width() > right or y + box.border_height() > bottom:
                    text = getattr(box, "text", "") or box.element.get("alt")
                    yield number, text or f"a <{box.element_tag}>"


def _galley_box(element: Any, box: Any, get_image_from_uri: Any, _base_url: object) -> list[Any]:
    if not (address := element.get("data-galley")):
        return [box]
    galley = boxes.BlockReplacedBox(
        element.tag, box.style, element, get_image_from_uri(url=address)
    )
    galley.string_set, galley.bookmark_label = box.string_set, box.bookmark_label
    return [galley]


def _lay_out_replaced(context: Any, box: Any, container: Any) -> Any:
    if not isinstance(box.replacement, BlockImage):
        return _stock_replaced_layout(context, box, container)
    box = box.copy()
    box.replacement.lay_out(box, container)
    return box, None, {"break": "any", "page": None}, [], False


def _draw_replaced(stream: Any, box: Any) -> None:
    if isinstance(box.replacement, BlockImage):
        box.replacement.paint(stream, box)
    else:
        _stock_replaced_drawing(stream, box)


def _margin_boxes(context: Any, page: Any, state: Any) -> Iterable[Any]:
    """A footer as a galley. WeasyPrint would lay out all sixteen margin boxes of every page."""
    footer = getattr(context.get_image_from_uri, "keywords", {}).get("cache", {}).get(FOOTER)
    if not callable(footer):
        return cast(Iterable[Any], _stock_margin_boxes(context, page, state))
    counters = state[1]
    style = context.style_for(page.page_type, "@bottom-center")
    galley = footer(counters["page"][-1], counters["pages"][-1])
    box = boxes.BlockReplacedBox("footer", style, None, galley)
    resolve_percentages(box, page)
    galley.lay_out(box, page)
    box.position_x = page.content_box_x()
    box.position_y = page.margin_height() - (page.margin_bottom + box.height) / 2
    return [box]


@cache
def _space() -> Graphic:
    return line_graphic([word_gap(0)], UNITS_PER_EM, marked=False)


@cache
def _rgb(space: str, *coordinates: float) -> str:
    return "{:g} {:g} {:g} rg ".format(*Color(space, coordinates, 1).to("srgb").coordinates)


def _fill(colour: Any) -> str:
    return _rgb(colour.space, *colour.coordinates)


def _subset(font: Any, used: dict[int, str], _hinting: bool) -> None:
    """WeasyPrint falls back on fontTools, which takes seconds for one Chinese name."""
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


class _Patterns(dict[tuple[frozenset[str], bool], re.Pattern[str]]):
    """The HTML parser's cache, which as shipped files each pattern under the wrong key."""

    def __missing__(self, key: tuple[frozenset[str], bool]) -> re.Pattern[str]:
        characters, opposite = key
        self[key] = re.compile(f"[{'' if opposite else '^'}{re.escape(''.join(characters))}]+")
        return self[key]


inputstream.characters_until_regex = _Patterns()
_stock_replaced_layout = block.block_replaced_box_layout
block.block_replaced_box_layout = _lay_out_replaced
_stock_replaced_drawing = draw.draw_replacedbox
draw.draw_replacedbox = _draw_replaced
_stock_margin_boxes = layout.make_margin_boxes
layout.make_margin_boxes = _margin_boxes
# The default level takes several times as long, for files a twentieth smaller.
pydyf.zlib = SimpleNamespace(compress=zlib.compress, compressobj=lambda level: zlib.compressobj(3))
HTML_HANDLERS.update(dict.fromkeys(("p", "h2", "table"), _galley_box))
Font.subset = _subset
