"""Formulas, answer boxes and figures as <img> tags, which the engine paints."""

from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from html import unescape

from markupsafe import escape
from msgspec import Struct
from msgspec.structs import replace

from mlgen.render.answer_boxes.drawing import Box, box_graphic
from mlgen.render.fast_layout.drawings import drawing_graphic
from mlgen.render.fast_layout.faces import UnsupportedError
from mlgen.render.fast_layout.graphic import Graphic, Inset, formula_graphic
from mlgen.render.figures.drawing import FONT_SIZE, Drawing
from mlgen.render.formulas import DEPTH_STEP, UNITS_PER_EM, Formula, typeset
from mlgen.render.tags import END_MARK, Tag, pdf_text

# The classes that lower a formula below the baseline.
DEPTH_CSS = "".join(
    f".d{steps}{{vertical-align:-{steps * DEPTH_STEP / UNITS_PER_EM}em}}" for steps in range(200)
)


class Image(Struct, frozen=True, gc=False):
    """Without a graphic, it is painted from its SVG. Its size is in thousandths of an em."""

    address: str
    tag: str
    width: float
    height: float
    source: Formula | Drawing
    graphic: Graphic | None
    # How a screen reader is told of it, and the graphic with that tag, for fast layout.
    reading: Tag
    inset: Inset | None = None
    speech: str = ""

    @property
    def svg(self) -> str:
        return self.source.svg if isinstance(self.source, Formula) else self.source.svg()


class FormulaImages:
    """The typesetter of one document: it writes <img> tags and remembers what they stand for."""

    def __init__(self, line_ems: float) -> None:
        self.line_ems = line_ems
        self.by_address: dict[str, Image] = {}
        self.insets: dict[str, Inset] = {}

    def __call__(self, tex: str, display: bool) -> str:
        return self._tag(_formula_image(tex, display))

    def boxes(self, box: Box) -> str:
        return self._tag(_boxes_image(box))

    def drawing(self, drawing: Drawing, alt: str) -> str:
        address, graphic = f"figure:{len(self.by_address)}", None
        with suppress(UnsupportedError):
            graphic = drawing_graphic(drawing)
        tag = f'<img class="figure" src="{address}" alt="{escape(alt)}">'
        width, height = (side * UNITS_PER_EM / FONT_SIZE for side in drawing.size)
        return self._tag(
            Image(address, tag, width, height, drawing, graphic, Tag("Figure", (None,)))
        )

    def _tag(self, image: Image) -> str:
        self.by_address[image.address] = image
        if image.inset:
            self.insets[image.address] = image.inset
        return image.tag


@lru_cache(maxsize=6000)
def _formula_image(tex: str, display: bool) -> Image:
    formula = typeset(tex, display)
    return _inline_image(
        f"{display} {tex}", formula, "Formula", formula_graphic(formula), formula.speech
    )


@lru_cache(maxsize=512)
def _boxes_image(box: Box) -> Image:
    speech = f"answer{' box' if box.rows else ''} {box.name or box.column}".strip()
    return _inline_image(repr(box), box.outline, "Figure", box_graphic(box), speech)


def _inline_image(
    name: str, formula: Formula, role: str, graphic: Graphic | None, speech: str
) -> Image:
    # The address follows from the content, so a formula that is used twice is one image.
    address = "math:" + blake2b(name.encode(), digest_size=8).hexdigest()
    tag = f'<img class="m d{round(formula.depth / DEPTH_STEP)}" src="{address}">'
    speech = unescape(speech)
    # mathra speaks English, whatever the paper's language.
    reading = Tag(role, (None,), f"/Lang(en)/Alt{pdf_text(speech)}")
    inset, size = None, graphic or formula
    if graphic:
        operators = f"/{role}<</MCID %d>>BDC {graphic.operators}{END_MARK}"
        inset = Inset(replace(graphic, operators=operators, tags=(reading,)))
    return Image(
        address, tag, size.width, size.height + size.depth, formula, graphic, reading, inset, speech
    )
