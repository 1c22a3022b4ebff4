"""Fonts as HarfBuzz reads them, and which of them sets each letter."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, reduce
from operator import or_
from typing import Any

import uharfbuzz

from mlgen.render.formulas import UNITS_PER_EM
from mlgen.support.locations import FONTS


class UnsupportedError(Exception):
    """The content needs WeasyPrint's own layout."""


# A set of glyphs, as a bit for each. A process numbers them as it meets them.
Glyphs = int
_NUMBERED: "list[tuple[Face, int]]" = []


@dataclass(eq=False)
class Face:
    """One font file. Operators select it by its `name`."""

    name: str
    read: Callable[[], Any]
    # What copying each glyph gives, as learnt in shaping.
    texts: dict[int, str] = field(default_factory=dict)
    _bits: dict[int, Glyphs] = field(default_factory=dict)

    def glyph(self, number: int) -> Glyphs:
        if number not in self._bits:
            _NUMBERED.append((self, number))
            self._bits[number] = 1 << _NUMBERED.index((self, number))
        return self._bits[number]

    @cached_property
    def font(self) -> Any:
        font = self.read()
        font.scale = UNITS_PER_EM, UNITS_PER_EM
        return font

    @cached_property
    def letters(self) -> frozenset[int]:
        return frozenset(self.font.face.unicodes)

    def glyph_facts(self, number: int) -> tuple[int, str]:
        """A glyph's advance, and the text that copying it gives."""
        if number not in self.texts:
            # A formula's glyph, which was never shaped.
            self.texts[number] = unicodedata.normalize("NFKC", self.named_text(number) or " ")
        return self.font.get_glyph_h_advance(number), self.texts[number]

    def named_text(self, number: int) -> str:
        """Variants such as `two.ssty` are named after their character's glyph."""
        if number in self._characters:
            return self._characters[number]
        name = self.font.glyph_to_string(number).partition(".")[0]
        if re.fullmatch("uni([0-9A-F]{4})+", name):
            return bytes.fromhex(name[3:]).decode("utf-16-be")
        return self._characters.get(self.font.glyph_from_string(name), "")

    @cached_property
    def _characters(self) -> dict[int, str]:
        points = sorted(self.letters, reverse=True)
        return {self.font.get_nominal_glyph(point): chr(point) for point in points}


def each_glyph(glyphs: Glyphs) -> list[tuple[Face, int]]:
    """Their faces and numbers, in an order that every process agrees on."""
    found = [_NUMBERED[bit.start()] for bit in re.finditer("1", f"{glyphs:b}"[::-1])]
    return sorted(found, key=lambda glyph: (glyph[0].name, glyph[1]))


def all_of(sets: Iterable[Glyphs]) -> Glyphs:
    return reduce(or_, sets, 0)


@dataclass(frozen=True, eq=False)
class Typeface:
    """A list of families in one weight and slant. `tracking` is in thousandths of an em."""

    face_for: Callable[[str], Face]
    features: Mapping[str, int] = field(default_factory=dict)
    tracking: int = 0
    word_spacing: int = 0


def _shipped(name: str, file: str) -> Face:
    return Face(name, lambda: uharfbuzz.Font(uharfbuzz.Face((FONTS / file).read_bytes())))


# Formulas and the labels of figures are set in these, whatever the stylesheet says.
TEXT = _shipped("text", "STIXTwoText-Regular.ttf")
MATH = _shipped("math", "STIXTwoMath-Regular.ttf")
BENGALI = _shipped("bengali", "NotoSerifBengali-Regular.ttf")


def _first_of(*faces: Face) -> Typeface:
    @cache
    def face_for(letter: str) -> Face:
        for face in faces:
            if ord(letter) in face.letters:
                return face
        raise UnsupportedError

    return Typeface(face_for)


LABELS = _first_of(TEXT, MATH, BENGALI)
# Only for measuring, before there is a stylesheet.
BOLD = _first_of(_shipped("", "STIXTwoText-Bold.ttf"), MATH, BENGALI)
