"""The parts of the shipped fonts that a page uses, so that it needs no other file."""

from base64 import b64encode
from collections.abc import Iterable, Iterator

import uharfbuzz
from fontTools.pens.recordingPen import RecordingPen

from mlgen.support.locations import FONTS

_MATHS = "STIXTwoMath-Regular"
_TEXT_FACES = {
    "STIXTwoText-Regular": "",
    "STIXTwoText-Italic": "font-style:italic;",
    "STIXTwoText-Bold": "font-weight:bold;",
}
_BENGALI_FACES = {"NotoSerifBengali-Regular": "", "NotoSerifBengali-Bold": "font-weight:bold;"}
_BENGALI = range(0x980, 0xA00)
# The digits, which a student may type, the full stops and the joiners.
_WITH_BENGALI = {*range(0x9E6, 0x9F0), 0x964, 0x965, 0x200C, 0x200D}
# A font's own notice of its licence.
_LICENCE_NAMES = {13, 14}
# formulas.js moves a path by its pairs of numbers, so there is no H or V.
_COMMANDS = {"moveTo": "M", "lineTo": "L", "qCurveTo": "Q", "curveTo": "C", "closePath": "Z"}


def font_faces(characters: Iterable[str]) -> str:
    """@font-face rules that cover the characters."""
    wanted = {*map(ord, characters)}
    rules = [_rule("mlgen-text", *face, wanted) for face in _TEXT_FACES.items()]
    if bengali := wanted.intersection(_BENGALI):
        needed = bengali | _WITH_BENGALI
        rules += [_rule("mlgen-bengali", *face, needed) for face in _BENGALI_FACES.items()]
    signs = wanted - set(_face(next(iter(_TEXT_FACES))).unicodes)
    if signs := signs.intersection(_face(_MATHS).unicodes):
        rules.append(_rule("mlgen-math", _MATHS, "", signs))
    return "".join(rules)


def maths_outlines(glyphs: Iterable[int]) -> Iterator[tuple[int, str]]:
    """Each glyph of the maths font as an SVG path."""
    font = uharfbuzz.Font(_face(_MATHS))
    for glyph in sorted(glyphs):
        pen = RecordingPen()
        font.draw_glyph_with_pen(glyph, pen)
        moves = (
            _COMMANDS[name] + " ".join(f"{x:g} {y:g}" for x, y in to) for name, to in pen.value
        )
        yield glyph, "".join(moves)


def _rule(family: str, file: str, style: str, characters: set[int]) -> str:
    plan = uharfbuzz.SubsetInput()
    plan.unicode_set.update(characters)
    plan.name_id_set.update(_LICENCE_NAMES)
    plan.drop_table_tag_set.add(int.from_bytes(b"MATH"))
    plan.flags = uharfbuzz.SubsetFlags.NO_HINTING
    content = b64encode(uharfbuzz.subset(_face(file), plan).blob.data).decode()
    return f"@font-face{{font-family:{family};{style}src:url(data:font/ttf;base64,{content})}}\n"


def _face(file: str) -> uharfbuzz.Face:
    return uharfbuzz.Face((FONTS / f"{file}.ttf").read_bytes())
