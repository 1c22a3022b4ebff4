"""Whether a name can be printed. No paper shows boxes for letters, and none fails for them."""

import unicodedata
from functools import cache

import uharfbuzz
from markupsafe import escape
from msgspec.structs import replace

from mlgen.locations import FONTS
from mlgen.papers import Design, Paper
from mlgen.render.documents import LINE_EMS, stylesheet
from mlgen.render.images import FormulaImages
from mlgen.render.press import LayoutError, shared_press

_SHIPPED = ("STIXTwoText-Regular.ttf", "NotoSerifBengali-Regular.ttf")
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL")


def printable(text: str) -> bool:
    if set(map(ord, text)) <= _shipped_letters():
        return True
    try:
        shared_press().pdf(f"<p>{escape(text)}", FormulaImages(LINE_EMS), stylesheet(Design()))
    except LayoutError:
        return False
    return True


def with_printable_name(paper: Paper) -> tuple[Paper, str | None]:
    """The paper with a name that no font has taken off, and a notice that says what to install."""
    student = paper.student
    lost = {
        field: text
        for field in ("id", "name")
        if not printable(text := getattr(student, field) or "")
    }
    if not lost:
        return paper, None
    text = " ".join(lost.values())
    letter = next((each for each in text if not printable(each)), text[0])
    notice = (
        f"No font has the letters of '{text}', so the paper of {student.id} has a line to write "
        f"it on. Install {_font_for(letter)}, delete that paper and key, and run this again."
    )
    return replace(paper, student=replace(student, **dict.fromkeys(lost, ""))), notice


def _font_for(letter: str) -> str:
    script = unicodedata.name(letter, "").partition(" ")[0]
    if script in _EAST_ASIAN:
        return "Noto Sans CJK (on Debian and Ubuntu, fonts-noto-cjk)"
    if script and letter.isalpha():
        return f"Noto Sans {script.title()} (on Debian and Ubuntu, fonts-noto-core)"
    return f"a font that has U+{ord(letter):04X}"


@cache
def _shipped_letters() -> frozenset[int]:
    faces = (uharfbuzz.Face((FONTS / name).read_bytes()) for name in _SHIPPED)
    return frozenset(point for face in faces for point in face.unicodes)
