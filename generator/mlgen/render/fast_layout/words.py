"""Words shaped by HarfBuzz in the shipped fonts."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

import uharfbuzz

from mlgen.render.fast_layout.graphic import BENGALI, BOLD, MATH, MONO, MONO_SIZE, Glyph
from mlgen.render.formulas import UNITS_PER_EM
from mlgen.render.tags import pdf_text
from mlgen.support.locations import FONTS

_FILES = (
    "STIXTwoText-Regular.ttf",
    "STIXTwoText-Italic.ttf",
    "STIXTwoText-Bold.ttf",
    "STIXTwoText-BoldItalic.ttf",
    "STIXTwoMath-Regular.ttf",
    "LiberationMono-Regular.ttf",
)
_FACES = dict(enumerate(_FILES)) | {
    BENGALI: "NotoSerifBengali-Regular.ttf",
    BENGALI + BOLD: "NotoSerifBengali-Bold.ttf",
}
_BENGALI = re.compile("[\u0964\u0965\u0980-\u09ff]")
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
_WIDE_SPACES = {"\N{EN SPACE}": 500, "\N{EM SPACE}": 1000}
_INVISIBLE = "\N{ZERO WIDTH SPACE}\N{FIRST STRONG ISOLATE}\N{POP DIRECTIONAL ISOLATE}"
# What copying each glyph gives, as learnt in shaping.
_TEXT_OF: dict[Glyph, str] = {}


class UnsupportedError(Exception):
    """The content needs WeasyPrint's own layout."""


class Word(NamedTuple):
    """A run in one face. `shown` goes inside a PDF TJ array."""

    width: float
    face: int
    shown: str
    glyphs: frozenset[Glyph]


@lru_cache(maxsize=20_000)
def shaped(text: str, face: int) -> tuple[Word, ...]:
    """The text, cut wherever a symbol or a Bengali word must come from another font."""
    runs: list[tuple[int, str]] = []
    for letter in text:
        if letter in _INVISIBLE:
            continue
        home = face if letter in _WIDE_SPACES or ord(letter) in _letters(face) else MATH
        if letter in _JOINERS or (home == MATH and _is_bengali(letter)):
            home = BENGALI + (face & BOLD)
        if home == MATH and (face or ord(letter) not in _letters(MATH)):
            raise UnsupportedError
        if runs and runs[-1][0] == home:
            runs[-1] = (home, runs[-1][1] + letter)
        else:
            runs.append((home, letter))
    return tuple(
        (_shape_bengali if home >= BENGALI else _shape)(letters, home) for home, letters in runs
    )


def has_letters(text: str) -> bool:
    if text.isascii():
        return True
    others = map(chr, set(map(ord, text)) - _letters(0) - _letters(MATH))
    return all(
        each.isspace() or each in _INVISIBLE + _JOINERS or _is_bengali(each) for each in others
    )


@cache
def bengali_text(number: int) -> str:
    """A glyph's letters, from its name. Shaping cannot tell, since it reorders a syllable."""
    font = _font(BENGALI)
    name = font.glyph_to_string(number).partition(".")[0]
    if re.fullmatch("uni([0-9A-F]{4})+", name):
        return bytes.fromhex(name[3:]).decode("utf-16-be")
    return _characters(BENGALI).get(font.glyph_from_string(name), "\N{ZERO WIDTH SPACE}")


def glyph_facts(glyph: Glyph) -> tuple[int, str]:
    """A glyph's advance, and the text that copying it gives."""
    face, number = glyph
    font = _font(face)
    if face >= BENGALI:
        return font.get_glyph_h_advance(number), bengali_text(number)
    if glyph not in _TEXT_OF:
        # A formula's glyph. Variants such as `two.ssty` are named after their character's glyph.
        base = font.glyph_from_string(font.glyph_to_string(number).partition(".")[0])
        character = _characters(MATH).get(number) or _characters(MATH).get(base, " ")
        return font.get_glyph_h_advance(number), unicodedata.normalize("NFKC", character)
    return font.get_glyph_h_advance(number), _TEXT_OF[glyph]


def _shape(text: str, face: int) -> Word:
    font, buffer = _font(face), uharfbuzz.Buffer()
    spaced = "".join(
        " " if letter in _WIDE_SPACES or letter.isspace() else letter for letter in text
    )
    buffer.add_codepoints([*map(ord, spaced)])
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    infos, shown, width = buffer.glyph_infos, "", 0
    ends = [info.cluster for info in infos[1:]] + [len(text)]
    for info, position, end in zip(infos, buffer.glyph_positions, ends, strict=True):
        if position.x_offset or position.y_offset:
            raise UnsupportedError
        advance = _WIDE_SPACES.get(text[info.cluster], position.x_advance)
        kerning = font.get_glyph_h_advance(info.codepoint) - advance
        shown += f"<{info.codepoint:04x}>{kerning or ''}"
        width += advance
        if face != MATH:
            _TEXT_OF.setdefault((face, info.codepoint), spaced[info.cluster : end])
    scale = MONO_SIZE / UNITS_PER_EM if face == MONO else 1
    return Word(width * scale, face, shown, frozenset((face, info.codepoint) for info in infos))


def _shape_bengali(text: str, face: int) -> Word:
    """Signs are moved onto their letters, and the word says what to copy if its glyphs cannot."""
    font, buffer = _font(face), uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.script, buffer.language, buffer.direction = "Beng", "bn", "ltr"
    buffer.flags = uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    uharfbuzz.shape(font, buffer)
    numbers, shown, width = [info.codepoint for info in buffer.glyph_infos], "", 0
    for number, place in zip(numbers, buffer.glyph_positions or (), strict=True):
        back = font.get_glyph_h_advance(number) + place.x_offset - place.x_advance
        glyph = f" {-place.x_offset or ''}<{number:04x}>{back or ''}"
        shown += f"]TJ {place.y_offset} Ts[{glyph}]TJ 0 Ts[" if place.y_offset else glyph
        width += place.x_advance
    if "".join(map(bengali_text, numbers)) != text:
        shown = f"]TJ/Span<</ActualText{pdf_text(text)}>>BDC[{shown}]TJ EMC["
    return Word(width, face, shown, frozenset((face, number) for number in numbers))


def _is_bengali(letter: str) -> bool:
    return bool(_BENGALI.match(letter)) and ord(letter) in _letters(BENGALI)


@cache
def _font(face: int) -> Any:
    font = uharfbuzz.Font(uharfbuzz.Face((FONTS / _FACES[face]).read_bytes()))
    font.scale = UNITS_PER_EM, UNITS_PER_EM
    return font


@cache
def _letters(face: int) -> frozenset[int]:
    return frozenset(_font(face).face.unicodes)


@cache
def _characters(face: int) -> dict[int, str]:
    points = sorted(_letters(face), reverse=True)
    return {_font(face).get_nominal_glyph(point): chr(point) for point in points}
