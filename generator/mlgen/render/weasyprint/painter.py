"""Graphics painted straight onto WeasyPrint's page, as glyphs of the fonts that it embeds."""

from functools import cache
from typing import Any

from tinycss2.color4 import Color
from weasyprint.text.line_break import Layout

from mlgen.render.fast_layout.graphic import BENGALI, BOLD, ITALIC, MATH, MONO, Glyph, Graphic
from mlgen.render.fast_layout.inline import line_graphic, word_gap
from mlgen.render.fast_layout.words import glyph_facts
from mlgen.render.figures.drawing import Point
from mlgen.render.formulas import UNITS_PER_EM

_FAMILIES = {0: "text", MATH: "math", MONO: "mono", BENGALI: "bengali"}


class Painter:
    """Paints with the fonts of one FontConfiguration."""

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
        baseline = at[1] + graphic.height * scale
        placing = f"{scale:.6f} 0 0 {-scale:.6f} {at[0]:.3f} {baseline:.3f} cm "
        fill = _fill(style["color"].space, *style["color"].coordinates)
        stream.stream.append(f"q {fill}{placing}{operators} Q".encode())

    def paint_space(self, stream: Any, text: Any) -> None:
        """A space after a box of WeasyPrint's text, which drops the one at a line's end."""
        size = text.style["font_size"]
        end = text.position_x + text.width, text.position_y + text.baseline - size
        self.paint(stream, _space(), size / UNITS_PER_EM, text.style, end)

    def _pango_font(self, face: int, like: Any) -> Any:
        if face not in self._faces:
            style = like.copy()
            plain = max(each for each in _FAMILIES if each <= face)
            family, emphasis = _FAMILIES[plain], face - plain
            style["font_family"] = (f"mlgen-{family}",)
            style["font_weight"] = 700 if emphasis & BOLD else 400
            style["font_style"] = "italic" if emphasis & ITALIC else "normal"
            sample = Layout(style)
            sample.set_text("1")
            self._faces[face] = sample.get_first_line()[0].runs[0].data.item.analysis.font, sample
        return self._faces[face][0]


@cache
def _space() -> Graphic:
    return line_graphic([word_gap(0)], UNITS_PER_EM, marked=False)._replace(height=UNITS_PER_EM)


@cache
def _fill(space: str, *coordinates: float) -> str:
    return "{:g} {:g} {:g} rg ".format(*Color(space, coordinates, 1).to("srgb").coordinates)
