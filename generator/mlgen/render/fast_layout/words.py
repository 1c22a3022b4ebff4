"""Words shaped by HarfBuzz. Lengths are thousandths of an em."""

import re
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import uharfbuzz

from mlgen.render.fast_layout.faces import Face, Glyphs, Typeface, UnsupportedError, all_of
from mlgen.render.tags import pdf_text

_BENGALI = re.compile("[\u0964\u0965\u0980-\u09ff\u200c\u200d]")
# Other scripts run from right to left, or break their lines by rules of their own.
_OTHER = re.compile(
    "[^ -~\xa0-\xac\xae-\u052f\u0964\u0965\u0980-\u09ff\u1d00-\u200d\u2010-\u2027\u202f-\u2065"
    "\u2068-\u2bff\ufb00-\ufb06\U0001d400-\U0001d7ff]"
)
_WITH_DIGITS = re.compile("(?=.*[0-9])[!-~\xa0±\N{MINUS SIGN}]{2,}")
_SIGN_OR_LETTERS = re.compile("[A-Za-z]+|.")
_WIDE_SPACES = {"\N{EN SPACE}": 500, "\N{EM SPACE}": 1000}
_INVISIBLE = re.compile("[\N{ZERO WIDTH SPACE}\N{FIRST STRONG ISOLATE}\N{POP DIRECTIONAL ISOLATE}]")


class Word(NamedTuple):
    """A run in one face. `shown` goes inside a PDF TJ array."""

    width: float
    face: Face
    shown: str
    glyphs: Glyphs


def shaped(text: str, typeface: Typeface) -> tuple[Word, ...]:
    """The text, cut wherever a symbol or a Bengali word must come from another font."""
    if _WITH_DIGITS.fullmatch(text) and (number := _number(text, typeface)):
        return (number,)
    if _OTHER.search(text):
        raise UnsupportedError
    if text.isascii() and len(faces := {*map(typeface.face_for, text)}) == 1:
        return (_shape(text, faces.pop(), typeface),)

    def home(letter: str) -> tuple[Face, bool]:
        if letter > "\u0963" and _BENGALI.match(letter):
            return typeface.face_for("\N{BENGALI LETTER KA}"), True
        return typeface.face_for(" " if letter.isspace() else letter), False

    return tuple(
        (_shape_bengali if is_bengali else _shape)("".join(letters), face, typeface)
        for (face, is_bengali), letters in groupby(_INVISIBLE.sub("", text), home)
    )


def _number(text: str, typeface: Typeface) -> Word | None:
    """Most new words are numbers, whose signs can be shaped once and put side by side."""
    signs = [word for each in _SIGN_OR_LETTERS.findall(text) for word in _sign(each, typeface)]
    widths, faces, shown, glyphs = zip(*signs, strict=True)
    if faces.count(faces[0]) < len(faces):
        return None
    return Word(sum(widths), faces[0], "".join(shown).replace("><", ""), all_of(glyphs))


@lru_cache(maxsize=1000)
def _sign(text: str, typeface: Typeface) -> tuple[Word, ...]:
    return shaped(text, typeface)


def bengali_text(face: Face, number: int) -> str:
    """A glyph's letters, from its name. Shaping cannot tell, since it reorders a syllable."""
    return face.named_text(number) or "\N{ZERO WIDTH SPACE}"


def _shape(text: str, face: Face, typeface: Typeface) -> Word:
    font, buffer = face.font, uharfbuzz.Buffer()
    spaced = text if text.isascii() else re.sub(r"\s", " ", text)
    buffer.add_codepoints([*map(ord, spaced)])
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer, typeface.features)
    infos, shown, width = buffer.glyph_infos, "", 0
    ends = [info.cluster for info in infos[1:]] + [len(text)]
    for info, position, end in zip(infos, buffer.glyph_positions, ends, strict=True):
        if position.x_offset or position.y_offset:
            raise UnsupportedError
        number, letter = info.codepoint, text[info.cluster]
        advance = _WIDE_SPACES.get(letter, position.x_advance) + typeface.tracking
        advance += typeface.word_spacing * (letter in " \xa0")
        shown += f"<{number:04x}>{font.get_glyph_h_advance(number) - advance or ''}"
        width += advance
        face.texts.setdefault(number, spaced[info.cluster : end])
    glyphs = all_of([face.glyph(info.codepoint) for info in infos])
    return Word(width, face, shown.replace("><", ""), glyphs)


def _shape_bengali(text: str, face: Face, typeface: Typeface) -> Word:
    """Signs are moved onto their letters, and the word says what to copy if its glyphs cannot."""
    font, buffer = face.font, uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.script, buffer.language, buffer.direction = "Beng", "bn", "ltr"
    buffer.flags = uharfbuzz.BufferFlags.REMOVE_DEFAULT_IGNORABLES
    uharfbuzz.shape(font, buffer, typeface.features)
    numbers, shown, width = [info.codepoint for info in buffer.glyph_infos], "", 0
    if typeface.tracking or 0 in numbers:
        raise UnsupportedError
    for number, place in zip(numbers, buffer.glyph_positions or (), strict=True):
        back = font.get_glyph_h_advance(number) + place.x_offset - place.x_advance
        glyph = f" {-place.x_offset or ''}<{number:04x}>{back or ''}"
        shown += f"]TJ {place.y_offset} Ts[{glyph}]TJ 0 Ts[" if place.y_offset else glyph
        width += place.x_advance
        face.texts[number] = bengali_text(face, number)
    if "".join(map(face.texts.__getitem__, numbers)) != text:
        shown = f"]TJ/Span<</ActualText{pdf_text(text)}>>BDC[{shown}]TJ EMC["
    return Word(width, face, shown, all_of(map(face.glyph, numbers)))
