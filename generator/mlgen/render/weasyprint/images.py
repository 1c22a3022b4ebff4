"""What stands in WeasyPrint's boxes for a formula, a figure or a strip of fast layout."""

from typing import Any
from xml.etree import ElementTree

from msgspec.structs import replace
from weasyprint.images import SVGImage

from mlgen.render.fast_layout.strips import Strip
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.images import Image
from mlgen.render.tags import without_marks
from mlgen.render.weasyprint.painter import Painter
from mlgen.render.weasyprint.text_styles import fill_operator


class PaintedImage:
    """WeasyPrint's image protocol for a formula or a figure."""

    def __init__(self, image: Image, painter: Painter) -> None:
        self._image = image
        self.reading, self.speech = image.reading, image.speech
        self._painter = painter

    def get_intrinsic_size(self, _resolution: float, font_size: float) -> tuple[float, ...]:
        width, height = self._image.width, self._image.height
        return width * font_size / UNITS_PER_EM, height * font_size / UNITS_PER_EM, width / height

    def draw(self, stream: Any, width: float, height: float, style: Any) -> None:
        if self._image.graphic:
            stream.stream.append(fill_operator(style["color"]).encode())
            self._painter.paint(stream, self._image.graphic, width / self._image.width)
        else:
            svg = SVGImage(ElementTree.fromstring(self._image.svg), None, None, None)
            svg._svg.font_config = style.font_config
            svg.draw(stream, width, height, style)


class StripImage:
    """The same for a strip, which begins at `left` from the page's margin and fills its parent."""

    def __init__(self, strip: Strip, left: float, width: float, painter: Painter) -> None:
        self.strip, self.width = strip, width
        self._left, self._painter = left, painter
        # The numbers of its marks on the page. Without any, it is an artifact.
        self.marks: range | None = None

    def get_intrinsic_size(self, _resolution: float, _font_size: float) -> tuple[float, ...]:
        return self.width, self.strip.height, self.width / self.strip.height

    def draw(self, stream: Any, *_: object) -> None:
        graphic = self.strip.graphic(self._left)
        if self.marks is None:
            operators = without_marks(graphic.operators)
        else:
            operators = graphic.operators % tuple(self.marks)
        self._painter.paint(stream, replace(graphic, operators=operators))


def strip_in(box: Any) -> Strip | None:
    image = getattr(box, "replacement", None)
    return image.strip if isinstance(image, StripImage) else None
