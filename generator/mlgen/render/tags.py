"""The structure that a screen reader follows: PDF's tags, and the marks that tie them to glyphs.

A block or formula is laid out once and painted on many pages, so its operators leave `%d` for the
number of each mark, and its tags list the marks in the same order.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from msgspec import Struct

TEXT_MARK, END_MARK = "/Span<</MCID %d>>BDC ", " EMC "
_ROLES = {
    "p": "P", "section": "Sect", "blockquote": "BlockQuote", "ul": "L", "ol": "L", "li": "LI",
    "table": "Table", "tr": "TR", "th": "TH", "td": "TD", "caption": "Caption", "a": "Link",
    "pre": "P", "code": "Code",
}  # fmt: skip
_RANKS = {f"H{rank}": rank for rank in range(1, 7)}
_ROLES |= {role.lower(): role for role in _RANKS}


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


class Element(Struct, eq=False, gc=False):
    """A tag in one document. A child is an element, or a mark as its page and number."""

    role: str
    page: int
    entries: str = ""
    children: "list[Element | tuple[int, int] | Link]" = []
    number: int = 0


class Link(NamedTuple):
    """A link's annotation, by its page and object number."""

    page: int
    annotation: int


class Structure:
    """A document's tree of tags, and the way back to it from each mark and link."""

    def __init__(self, pages: int) -> None:
        self.document = Element("Document", 0)
        self._owners: list[list[Element]] = [[] for _ in range(pages)]
        # The owners of links and of groups' marks, and the group in which a mark is.
        self._others: list[Element | list[Element]] = []
        self._groups: dict[tuple[int, int], int] = {}
        self._heading_ranks: list[int] = []

    def add(self, parent: Element, role: str, page: int, entries: str = "") -> Element:
        if rank := _RANKS.get(role):
            # Levels may not be skipped, so a heading is one below the nearest that outranks it.
            self._heading_ranks = [*(each for each in self._heading_ranks if each < rank), rank]
            role = f"H{len(self._heading_ranks)}"
        parent.children.append(child := Element(role, page, entries))
        return child

    def mark(self, parent: Element, page: int, tags: Tags = (None,)) -> range:
        """Add the tags, and return the numbers of their marks."""
        owners = self._owners[page]
        first = len(owners)
        for tag in tags:
            if tag is None:
                parent.children.append((page, len(owners)))
                owners.append(parent)
            else:
                self.mark(self.add(parent, tag.role, page, tag.entries), page, tag.children)
        return range(first, len(owners))

    def link(self, parent: Element, link: Link) -> int:
        """Add an annotation, and return the key by which it must name its parent."""
        parent.children.append(link)
        self._others.append(parent)
        return len(self._owners) + len(self._others) - 1

    def group(self, page: int, marks: Sequence[int], stream: int) -> int:
        """The same for a stream, by its object number, that holds some of a page's marks."""
        self._groups |= {(page, mark): stream for mark in marks}
        self._others.append(self._owners[page])
        return len(self._owners) + len(self._others) - 1

    def objects(self, root: int, pages: Sequence[int]) -> Iterator[str]:
        """PDF objects numbered from `root`, which is the tree's. `pages` are object numbers."""
        self.document.number = root + 1
        bodies, waiting = [], [(self.document, root)]
        for element, parent in waiting:
            kids = []
            for child in element.children:
                if isinstance(child, Element):
                    child.number = root + 1 + len(waiting)
                    waiting.append((child, element.number))
                    kids.append(f"{child.number} 0 R")
                elif isinstance(child, Link):
                    kids.append(f"<</Type/OBJR/Pg {pages[child[0]]} 0 R/Obj {child[1]} 0 R>>")
                elif child[0] == element.page and child not in self._groups:
                    kids.append(str(child[1]))
                else:
                    stream = f"/Stm {self._groups[child]} 0 R" if child in self._groups else ""
                    kids.append(f"<</Type/MCR/Pg {pages[child[0]]} 0 R{stream}/MCID {child[1]}>>")
            bodies.append(
                f"<</S/{element.role}/P {parent} 0 R/Pg {pages[element.page]} 0 R"
                f"/K[{' '.join(kids)}]{element.entries}>>"
            )
        back = [
            f"[{' '.join([f'{each.number} 0 R' for each in owners])}]"
            if isinstance(owners, list)
            else f"{owners.number} 0 R"
            for owners in (*self._owners, *self._others)
        ]
        keyed = " ".join(f"{key} {value}" for key, value in enumerate(back))
        yield (
            f"<</Type/StructTreeRoot/K[{root + 1} 0 R]/ParentTree<</Nums[{keyed}]>>"
            f"/ParentTreeNextKey {len(back)}>>"
        )
        yield from bodies
