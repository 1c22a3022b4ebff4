"""Words shaped by HarfBuzz in the shipped fonts."""

import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

import uharfbuzz

from mlgen.locations import FONTS
from mlgen.render.galleys.ink import MATH, Glyph

_FILES = (
    "STIXTwoText-Regular.ttf",
    "STIXTwoText-Italic.ttf",
    "STIXTwoText-Bold.ttf",
    "STIXTwoText-BoldItalic.ttf",
    "STIXTwoMath-Regular.ttf",
)
_WIDE_SPACES = {"\N{EN SPACE}": 500, "\N{EM SPACE}": 1000}
_INVISIBLE = "\N{ZERO WIDTH SPACE}\N{FIRST STRONG ISOLATE}\N{POP DIRECTIONAL ISOLATE}"
# What copying each glyph gives, as learnt in shaping.
_TEXT_OF: dict[Glyph, str] = {}


class UnsettableError(Exception):
    """The content needs WeasyPrint's own layout."""


class Word(NamedTuple):
    """A run in one face. `shown` goes inside a PDF TJ array."""

    width: float
    face: int
    shown: str
    glyphs: frozenset[Glyph]


@lru_cache(maxsize=20_000)
def shaped(text: str, face: int) -> tuple[Word, ...]:
    """The text, cut wherever a symbol must come from the maths font."""
    runs: list[tuple[int, str]] = []
    for letter in text:
        if letter in _INVISIBLE:
            continue
        home = face if letter in _WIDE_SPACES or ord(letter) in _letters(face) else MATH
        if home == MATH and (face or ord(letter) not in _letters(MATH)):
            raise UnsettableError
        if runs and runs[-1][0] == home:
            runs[-1] = (home, runs[-1][1] + letter)
        else:
            runs.append((home, letter))
    return tuple(_shape(letters, home) for home, letters in runs)


def has_letters(text: str) -> bool:
    if text.isascii():
        return True
    others = set(map(ord, text)) - _letters(0) - _letters(MATH)
    return all(chr(point).isspace() or chr(point) in _INVISIBLE for point in others)


def glyph_facts(glyph: Glyph) -> tuple[int, str]:
    """A glyph's advance, and the text that copying it gives."""
    face, number = glyph
    font = _font(face)
    if glyph not in _TEXT_OF:
        # A formula's glyph. Variants such as `two.ssty` are named after their character's glyph.
        base = font.glyph_from_string(font.glyph_to_string(number).partition(".")[0])
        character = _math_characters().get(number) or _math_characters().get(base, " ")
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
            raise UnsettableError
        advance = _WIDE_SPACES.get(text[info.cluster], position.x_advance)
        kerning = font.get_glyph_h_advance(info.codepoint) - advance
        shown += f"<{info.codepoint:04x}>{kerning or ''}"
        width += advance
        if face != MATH:
            _TEXT_OF.setdefault((face, info.codepoint), spaced[info.cluster : end])
    return Word(width, face, shown, frozenset((face, info.codepoint) for info in infos))


@cache
def _font(face: int) -> Any:
    return uharfbuzz.Font(uharfbuzz.Face((FONTS / _FILES[face]).read_bytes()))


@cache
def _letters(face: int) -> frozenset[int]:
    return frozenset(_font(face).face.unicodes)


@cache
def _math_characters() -> dict[int, str]:
    points = sorted(_letters(MATH), reverse=True)
    return {_font(MATH).get_nominal_glyph(point): chr(point) for point in points}
