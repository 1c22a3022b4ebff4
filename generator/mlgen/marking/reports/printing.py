"""What the feedback and the class report share in print."""

from functools import lru_cache

from mlgen.model.paper import PageSettings
from mlgen.render.documents import document_pdf
from mlgen.render.names import printable
from mlgen.support.locations import TEMPLATES


def marking_pdf(template: str, design: PageSettings, **values: object) -> bytes:
    css = (TEMPLATES / "marking.css").read_text("utf-8")
    return document_pdf(template, design, css, legible=legible, **values)


def legible(typed: str, longest: int = 120) -> str:
    """Anything may have been typed, and none of it may stop a PDF: what no font has becomes ?."""
    text = " ".join(typed.split())
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    return "".join(map(_letter, text))


@lru_cache(maxsize=4096)
def _letter(letter: str) -> str:
    is_joiner = letter in "\u200c\u200d"  # Persian and Bengali names are spelt with these
    return letter if (letter.isprintable() or is_joiner) and printable(letter) else "?"
