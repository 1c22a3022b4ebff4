"""One document's tree of tags, written as PDF objects."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct, field

from mlgen.render.tags import HEADING_RANKS, Tags

_ONE_MARK = (None,)


class Link(NamedTuple):
    """A link's annotation, by its page and object number."""

    page: int
    annotation: int


class _Marked(NamedTuple):
    """Tags on one page, whose marks are numbered from `first`."""

    page: int
    first: int
    tags: Tags


class Element(Struct, eq=False, gc=False):
    """A tag in one document, which begins on `page` and may run on."""

    role: str
    page: int
    entries: str = ""
    children: "list[Element | _Marked | Link]" = field(default_factory=list)

    def add(self, role: str, page: int, entries: str = "") -> "Element":
        self.children.append(child := Element(role, page, entries))
        return child


class Structure:
    """A document's tree of tags, and the way back to it from each mark and link."""

    def __init__(self, pages: int) -> None:
        self.document = Element("Document", 0)
        self._counts = [0] * pages
        # What each key of the way back stands for: a page's marks, by its number, or a link.
        self._keys: list[int | Link] = [*range(pages)]
        # The stream of each mark that is not in its page's own, by page and number.
        self._groups: dict[tuple[int, int], int] = {}

    def mark(self, parent: Element, page: int, tags: Tags = (None,)) -> range:
        """Add the tags, and return the numbers of their marks."""
        parent.children.append(_Marked(page, first := self._counts[page], tags))
        self._counts[page] += _count_marks(tags)
        return range(first, self._counts[page])

    def link(self, parent: Element, link: Link) -> int:
        """Add an annotation, and return the key by which it must name its parent."""
        parent.children.append(link)
        self._keys.append(link)
        return len(self._keys) - 1

    def group(self, page: int, marks: Sequence[int], stream: int) -> int:
        """The same for a stream, by its object number, that holds some of a page's marks."""
        self._groups |= {(page, mark): stream for mark in marks}
        self._keys.append(page)
        return len(self._keys) - 1

    def objects(self, root: int, pages: Sequence[int]) -> list[str]:
        """PDF objects numbered from `root`, which is the tree's. `pages` are object numbers."""
        writer = _Writer(root, pages, self._counts, self._groups)
        document = writer.element(self.document, f"{root} 0 R")
        back = [
            writer.links[each] if isinstance(each, Link) else f"[{' '.join(writer.owners[each])}]"
            for each in self._keys
        ]
        keyed = " ".join(f"{key} {value}" for key, value in enumerate(back))
        writer.bodies[0] = (
            f"<</Type/StructTreeRoot/K[{document}]/ParentTree<</Nums[{keyed}]>>"
            f"/ParentTreeNextKey {len(back)}>>"
        )
        return writer.bodies


def _count_marks(tags: Tags) -> int:
    return sum(
        [1 if not tag or tag.children == _ONE_MARK else _count_marks(tag.children) for tag in tags]
    )


class _Writer:
    """Writes the tags in reading order, and notes which of them owns each mark and link."""

    def __init__(
        self,
        root: int,
        pages: Sequence[int],
        counts: Sequence[int],
        groups: Mapping[tuple[int, int], int],
    ) -> None:
        self._root, self._groups = root, groups
        self._pages = [f"/Pg {number} 0 R" for number in pages]
        self._heading_ranks: list[int] = []
        self._next_mark = 0
        self.bodies = [""]
        self.owners = [[""] * count for count in counts]
        self.links: dict[Link, str] = {}

    def element(self, element: Element, parent: str) -> str:
        """Returns the reference to it."""
        role, own, kids = self._ranked(element.role), f"{self._root + len(self.bodies)} 0 R", []
        place = len(self.bodies)
        self.bodies.append("")
        for child in element.children:
            if isinstance(child, Element):
                kids.append(self.element(child, own))
            elif isinstance(child, Link):
                self.links[child] = own
                kids.append(f"<</Type/OBJR{self._pages[child.page]}/Obj {child.annotation} 0 R>>")
            else:
                self._next_mark = child.first
                kids.append(self._tags(child.tags, own, child.page, child.page != element.page))
        page = self._pages[element.page]
        self.bodies[place] = f"<</S/{role}/P {parent}{page}/K[{' '.join(kids)}]{element.entries}>>"
        return own

    def _tags(self, tags: Tags, parent: str, page: int, names_page: bool = False) -> str:
        bodies, kids, on_page = self.bodies, [], self._pages[page]
        for tag in tags:
            if tag:
                role = self._ranked(tag.role) if tag.role in HEADING_RANKS else tag.role
                kids.append(own := f"{self._root + (place := len(bodies))} 0 R")
                bodies.append("")
                if tag.children == _ONE_MARK and not self._groups:  # as most are
                    inside = str(self._next_mark)
                    self.owners[page][self._next_mark] = own
                    self._next_mark += 1
                else:
                    inside = self._tags(tag.children, own, page)
                bodies[place] = f"<</S/{role}/P {parent}{on_page}/K[{inside}]{tag.entries}>>"
                continue
            self.owners[page][mark := self._next_mark] = parent
            self._next_mark += 1
            stream = self._groups and self._groups.get((page, mark))
            place_of = f"{on_page}/Stm {stream} 0 R" if stream else on_page * names_page
            kids.append(f"<</Type/MCR{place_of}/MCID {mark}>>" if place_of else str(mark))
        return " ".join(kids)

    def _ranked(self, role: str) -> str:
        """Levels may not be skipped, so a heading is one below the nearest that outranks it."""
        if rank := HEADING_RANKS.get(role):
            self._heading_ranks = [*(each for each in self._heading_ranks if each < rank), rank]
            return f"H{len(self._heading_ranks)}"
        return role
