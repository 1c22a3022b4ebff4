"""What stands in WeasyPrint's boxes for a formula, a figure or a block of fast layout."""

from typing import Any
from xml.etree import ElementTree

from weasyprint.images import SVGImage

from mlgen.render.fast_layout.blocks import Block
from mlgen.render.fast_layout.graphic import BOLD, ITALIC, Graphic
from mlgen.render.fast_layout.paragraphs import BlockStyle
from mlgen.render.fast_layout.words import UnsupportedError
from mlgen.render.figures.drawing import Point
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.images import Image
from mlgen.render.tags import without_marks
from mlgen.render.weasyprint.painter import Painter

# A block cannot break across pages, so one taller than this many pixels stays HTML.
_TALLEST_BLOCK = 800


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
    """A paragraph or table. It is laid out once its width is known."""

    def __init__(self, block: Block, painter: Painter) -> None:
        self._block = block
        self._painter = painter
        self.graphic = Graphic(1, 0, 1, "")
        self._scale = 1.0
        # Set when the content turns out to need WeasyPrint's own layout.
        self.is_refused = False
        # The numbers of its marks on the page. Without any, it is an artifact.
        self.marks: range | None = None

    def lay_out(self, box: Any, container: Any) -> None:
        style, auto = box.style, box.margin_left == "auto"
        if auto:
            box.margin_left = box.margin_right = 0
        box.width, self._scale = 0, style["font_size"] / UNITS_PER_EM
        room = container.width - box.margin_width()
        block_style = BlockStyle(
            width=round(room / self._scale),
            leading=style["line_height"] * UNITS_PER_EM,
            indent=round(style["text_indent"].value / self._scale),
            alignment=style["text_align_all"],
            face=BOLD * (style["font_weight"] > 500) + ITALIC * (style["font_style"] == "italic"),
            slants=style["lang"] != "bn",
        )
        try:
            self.graphic = self._block(block_style)
        except UnsupportedError:
            self.is_refused = True
        box.width, box.height = self.graphic.width * self._scale, self.graphic.depth * self._scale
        if box.margin_height() > _TALLEST_BLOCK:
            self.is_refused = True
        if auto:
            box.margin_left = box.margin_right = (room - box.width) / 2

    def paint(self, stream: Any, style: Any, corner: Point) -> None:
        if self.marks is None:
            operators = without_marks(self.graphic.operators)
        else:
            operators = self.graphic.operators % tuple(self.marks)
        graphic = self.graphic._replace(operators=operators)
        self._painter.paint(stream, graphic, self._scale, style, corner)
