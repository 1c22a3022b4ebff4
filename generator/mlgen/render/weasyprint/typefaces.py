"""The fonts that Pango chooses for a style, as faces that fast layout can set."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any

import uharfbuzz
from weasyprint.css import InitialStyle
from weasyprint.pdf.fonts import Font
from weasyprint.text.ffi import pango
from weasyprint.text.fonts import FontConfiguration, font_features, get_pango_font_key
from weasyprint.text.line_break import Layout

from mlgen.render.fast_layout.faces import Face, Typeface, UnsupportedError
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.weasyprint.fonts import axes_of

_CHOOSING = ("font_family", "font_weight", "font_style", "font_stretch", "lang")
FEATURES = (
    "font_kerning",
    "font_variant_ligatures",
    "font_variant_numeric",
    "font_feature_settings",
)
PROPERTIES = (*_CHOOSING, *FEATURES, "letter_spacing", "word_spacing")
_NO_LIGATURES = {"liga": 0, "clig": 0}


class Typefaces:
    """Belongs to one FontConfiguration, which is slow to set up."""

    def __init__(self) -> None:
        self.configuration = FontConfiguration()
        self._typefaces: dict[object, Typeface] = {}
        self._faces: dict[object, Face] = {}
        # WeasyPrint's key and font for each face, and the layout that keeps Pango's alive.
        self._fonts: dict[Face, tuple[object, Any, Any]] = {}

    def of(self, style: Any) -> Typeface:
        spacings = (style[name] for name in ("letter_spacing", "word_spacing"))
        tracking, word_spacing = (
            0 if each == "normal" else round(each / style["font_size"] * UNITS_PER_EM)
            for each in spacings
        )
        choice = tuple(style[name] for name in _CHOOSING)
        key = choice, *(style[name] for name in FEATURES), tracking, word_spacing
        if key not in self._typefaces:
            features = font_features(**{"font_kerning": "auto"} | {n: style[n] for n in FEATURES})
            features |= _NO_LIGATURES if tracking else {}
            face_for = cache(partial(self._face_for, choice))
            self._typefaces[key] = Typeface(face_for, features, tracking, word_spacing)
        return self._typefaces[key]

    def font_of(self, face: Face) -> tuple[object, Any]:
        """WeasyPrint's key for a face, and a font that no document has used."""
        if face not in self._fonts:  # one of the shipped faces
            choice = (f"mlgen-{face.name}",), 400, "normal", "normal", None
            self._fonts[face] = self._fonts[self._face_for(choice, "1")]
        return self._fonts[face][:2]

    def _face_for(self, choice: Sequence[object], letter: str) -> Face:
        style = InitialStyle(self.configuration)
        style.update(zip(_CHOOSING, choice, strict=True), font_size=100)
        sample = Layout(style)
        sample.set_text(letter)
        run = sample.get_first_line()[0].runs[0].data
        key, description, size = get_pango_font_key(chosen := run.item.analysis.font)
        if run.glyphs.glyphs[0].glyph & pango.PANGO_GLYPH_UNKNOWN_FLAG:
            raise UnsupportedError
        if key not in self._faces:
            font = Font(chosen, description, size)
            self._faces[key] = Face(font.hash, partial(_read, font))
            self._fonts[self._faces[key]] = key, font, sample
        face = self._faces[key]
        font = self._fonts[face][1]
        if font.bitmap or font.png or font.svg or font.colr or ord(letter) not in face.letters:
            raise UnsupportedError
        return face


def _read(font: Any) -> Any:
    shaper = uharfbuzz.Font(face := uharfbuzz.Face(font.file_content, font.index))
    shaper.set_variations(axes_of(font, face))
    return shaper
