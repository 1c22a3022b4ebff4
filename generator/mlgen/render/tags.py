"""The structure that a screen reader follows: PDF's tags, and the marks that tie them to glyphs.

A block or formula is laid out once and painted on many pages, so its operators leave `%d` for the
number of each mark, and its tags list the marks in the same order.
"""

from xml.etree import ElementTree

from msgspec import Struct

TEXT_MARK, END_MARK = "/Span<</MCID %d>>BDC ", " EMC "
_ROLES = {
    "p": "P", "section": "Sect", "blockquote": "BlockQuote", "ul": "L", "ol": "L", "li": "LI",
    "table": "Table", "tr": "TR", "th": "TH", "td": "TD", "caption": "Caption", "a": "Link",
    "pre": "P", "code": "Code",
}  # fmt: skip
HEADING_RANKS = {f"H{rank}": rank for rank in range(1, 7)}
_ROLES |= {role.lower(): role for role in HEADING_RANKS}


class Tag(Struct, frozen=True, gc=False):
    """A child that is None stands for the next mark. `entries` go into its PDF dictionary."""

    role: str
    children: "tuple[Tag | None, ...]"
    entries: str = ""


Tags = tuple[Tag | None, ...]


def role_of(element: ElementTree.Element) -> str | None:
    return "H2" if element.get("class") == "section-title" else _ROLES.get(element.tag)


def language_entry(element: ElementTree.Element) -> str:
    return "/Lang" + pdf_text(language) if (language := element.get("lang")) else ""


def artifact(operators: str) -> str:
    """Decoration, which is not read out."""
    return f"/Artifact BMC {operators}{END_MARK}"


def without_marks(operators: str) -> str:
    return operators.replace("<</MCID %d>>BDC", " BMC")


def pdf_text(text: str) -> str:
    if text.isascii() and text.isprintable():
        return "(" + text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)") + ")"
    return f"<feff{text.encode('utf-16-be').hex()}>"


def heading_scope(is_of_row: bool) -> str:
    return f"/A<</O/Table/Scope/{'Row' if is_of_row else 'Column'}>>"
