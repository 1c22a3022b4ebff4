"""Whether a name can be printed. No paper shows boxes for letters, and none fails for them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

import uharfbuzz
from markupsafe import escape
from msgspec.structs import replace

from mlgen.model.paper import PageSettings, Paper, Student
from mlgen.render.documents import LINE_EMS, stylesheet
from mlgen.render.engine import page_pdf
from mlgen.render.errors import LayoutError
from mlgen.render.html_tree import parse_html
from mlgen.render.images import FormulaImages
from mlgen.support.locations import FONTS

_SHIPPED = ("STIXTwoText-Regular.ttf", "NotoSerifBengali-Regular.ttf")
_MOST_IDS_SHOWN = 8
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL")


def in_shipped_fonts(text: str) -> bool:
    return set(map(ord, text)) <= _shipped_letters()


@cache
def printable(text: str) -> bool:
    if in_shipped_fonts(text):
        return True
    page = parse_html(f'<div class="identity">{escape(text)}')
    try:
        page_pdf(page, FormulaImages(LINE_EMS), stylesheet(PageSettings()))
    except LayoutError:
        return False
    return True


def unprintable(students: Sequence[Student]) -> list[Student]:
    """Those whose id or name no font has. Usually one trial page clears the whole class."""
    texts = {each.id + " " + (each.name or "") for each in students}
    unusual = sorted(text for text in texts if not in_shipped_fonts(text))
    return [] if printable(" ".join(unusual)) else [each for each in students if _lost(each)]


def with_printable_name(paper: Paper) -> tuple[Paper, str | None]:
    """The paper with a name that no font has taken off, and a notice that says what to install."""
    student = paper.student
    if not (lost := _lost(student)):
        return paper, None
    blanked = replace(student, **dict.fromkeys(lost, ""))
    return replace(paper, student=blanked), next(font_notices([student]))


def font_notices(students: Sequence[Student]) -> Iterator[str]:
    """One for each font that these unprintable students need."""
    by_font: defaultdict[str, list[str]] = defaultdict(list)
    for student in students:
        text = "".join(_lost(student).values())
        letter = next((each for each in text if not printable(each)), text[0])
        by_font[_font_for(letter)].append(student.id)
    for font, ids in by_font.items():
        more = f" and {len(ids) - _MOST_IDS_SHOWN} more" if len(ids) > _MOST_IDS_SHOWN else ""
        yield (
            f"No font can print the name of {', '.join(ids[:_MOST_IDS_SHOWN])}{more}, so there is "
            f"a line to write it on. Install {font}, and run this again."
        )


def _lost(student: Student) -> dict[str, str]:
    fields = {"id": student.id, "name": student.name or ""}
    return {field: text for field, text in fields.items() if not printable(text)}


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
