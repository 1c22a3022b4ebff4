"""Graphics painted straight onto WeasyPrint's page, as glyphs of the fonts that it embeds."""

from copy import copy
from typing import Any

from mlgen.render.fast_layout.drawings import label_graphic
from mlgen.render.fast_layout.faces import Face, Glyphs, each_glyph
from mlgen.render.fast_layout.graphic import Graphic
from mlgen.render.figures.drawing import Point
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.weasyprint.fonts import SubsetFonts
from mlgen.render.weasyprint.typefaces import Typefaces


class Painter:
    """Paints one document. `fonts` is to be that document's."""

    def __init__(self, typefaces: Typefaces) -> None:
        self._typefaces = typefaces
        self.fonts = SubsetFonts()
        self._fonts: dict[Face, Any] = {}
        self._registered: Glyphs = 0

    def paint(self, stream: Any, graphic: Graphic, scale: float = 1, at: Point = (0, 0)) -> None:
        if new := graphic.glyphs & ~self._registered:
            self._register(new)
        placing = f"{scale:.6g} 0 0 {-scale:.6g} {at[0]:.3f} {at[1] + graphic.height * scale:.3f}"
        stream.stream.append(f"q {placing} cm {graphic.operators} Q".encode())

    def paint_space(self, stream: Any, text: Any) -> None:
        """A space after a box of WeasyPrint's text, which drops the one at a line's end."""
        end = text.position_x + text.width, text.position_y + text.baseline
        self.paint(stream, label_graphic(" "), text.style["font_size"] / UNITS_PER_EM, end)

    def name_fonts(self, pdf: Any) -> None:
        """Operators know the shipped faces by names of their own in the list of fonts."""
        resources = pdf.objects[int(pdf.objects[pdf.pages["Kids"][0]]["Resources"].split()[0])]
        fonts = pdf.objects[int(resources["Font"].split()[0])]
        fonts.update({face.name: fonts[font.hash] for face, font in self._fonts.items()})

    def _register(self, glyphs: Glyphs) -> None:
        for face, number in each_glyph(glyphs):
            font = self._fonts.get(face) or self._add_font(face)
            font.widths[number], font.to_unicode[number] = face.glyph_facts(number)
        self._registered |= glyphs

    def _add_font(self, face: Face) -> Any:
        key, unused = self._typefaces.font_of(face)
        if key not in self.fonts:
            self.fonts[key] = font = copy(unused)
            font.widths, font.to_unicode, font.missing = {}, {}, {}
        self._fonts[face] = self.fonts[key]
        return self._fonts[face]
