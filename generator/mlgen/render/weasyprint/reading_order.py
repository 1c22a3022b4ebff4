"""The tree of tags, read off WeasyPrint's laid-out boxes."""

from typing import Any

from weasyprint.formatting_structure import boxes
from weasyprint.layout.absolute import AbsolutePlaceholder

from mlgen.render.structure import Element, Structure
from mlgen.render.tags import heading_scope, language_entry, pdf_text, role_of
from mlgen.render.weasyprint.images import PaintedImage, StripImage

# A table without headings only arranges things, and each row reads as a paragraph.
_LAYOUT_ROLES = {"table": "Div", "tr": "P", "td": None, "caption": "P"}
# Text that stands directly in one of these gets a paragraph.
_GROUPING = {"Document", "Sect", "Div", "BlockQuote"}
_POINTS_A_PIXEL = 0.75


class Marks:
    """The numbers of each box's marks on one page. A box that has none is an artifact."""

    def __init__(self) -> None:
        self.numbers: dict[Any, range] = {}
        self.line_ends: set[Any] = set()
        # Those that were painted in another stream than the page's own, by that stream.
        self.groups: dict[Any, list[int]] = {}


class Reader:
    """Walks the pages in reading order. An element that runs over pages keeps its one tag."""

    def __init__(self, document: Any) -> None:
        self.structure = Structure(len(document.pages))
        self.links: list[tuple[Element, int, Any]] = []
        self.marks: list[Marks] = []
        self._pages = document.pages
        self._page, self._marks = 0, Marks()
        self._tags: dict[object, Element] = {}
        self._repeated: dict[object, int] = {}
        self._floats: list[tuple[Any, Element]] = []
        self._last: Any = None

    def read(self, page: int) -> Marks:
        self._page, self._marks = page, Marks()
        root = self._pages[page]._page_box.children[0]
        self._children(root, self.structure.document)
        self.marks.append(self._marks)
        return self._marks

    def _children(self, box: Any, parent: Element) -> None:
        floats_before = len(self._floats)
        for child in box.children:
            if isinstance(child, boxes.LineBox):
                self._line(child, box, parent)
            elif parent.role not in _GROUPING and _is_note(child):
                self._floats.append((child, parent))
            else:
                self._box(child, box, parent)
        # Points float at the right, and are read after the words that they stand beside.
        while len(self._floats) > floats_before:
            self._children(*self._floats.pop(floats_before))

    def _line(self, line: Any, block: Any, parent: Element) -> None:
        if parent.role in _GROUPING:
            last = parent.children[-1] if parent.children else None
            if last is None or last is not self._tags.get(("text", block.element)):
                self._tags["text", block.element] = self._add(parent, "P")
            parent = self._tags["text", block.element]
        for child in line.children:
            if _is_note(child):
                self._floats.append((child, parent))
            else:
                self._box(child, line, parent)
        self._marks.line_ends.add(self._last)

    def _box(self, box: Any, container: Any, parent: Element) -> None:
        if isinstance(box, AbsolutePlaceholder):
            box = box._box
        if box.element is not None and box.element.get("aria-hidden") == "true":
            return
        if parent.role == "Link":  # what CSS adds to a link has an annotation of its own
            self.links.append((parent, self._page, box))
        if isinstance(box, boxes.TextBox):
            self._marks.numbers[box] = self.structure.mark(self._holder(parent), self._page)
            self._last = box
        elif isinstance(box, boxes.ReplacedBox):
            self._replaced(box, parent)
            self._last = box
        elif box.element_tag in ("thead", "tfoot") and self._is_repeat(box):
            return
        elif box.element_tag == "li::marker" and parent.role == "LI":
            self._children(box, self._add(parent, "Lbl"))
        elif box.element is container.element:
            self._children(box, parent)
        else:
            self._children(box, self._tag(box, parent))

    def _add(self, parent: Element, role: str, entries: str = "") -> Element:
        return parent.add(role, self._page, entries)

    def _is_repeat(self, group: Any) -> bool:
        is_fixed = getattr(group, "is_header", False) or getattr(group, "is_footer", False)
        return is_fixed and self._repeated.setdefault(group.element, self._page) != self._page

    def _holder(self, parent: Element) -> Element:
        """Where content goes: in a list item, that is its body."""
        if parent.role != "LI":
            return parent
        last = parent.children[-1] if parent.children else None
        is_body = isinstance(last, Element) and last.role == "LBody"
        return last if isinstance(last, Element) and is_body else self._add(parent, "LBody")

    def _tag(self, box: Any, parent: Element) -> Element:
        """The box's tag, or its parent's if it needs none."""
        element = box.element
        if element not in self._tags:
            role, entries = self._role(element, parent), ""
            if role in ("TH", "TD"):
                entries = _cell_entries(box)
            if language := language_entry(element):
                role = role or ("Div" if parent.role in _GROUPING else "Span")
                entries += language
            if role is None:
                return parent
            self._tags[element] = self._add(self._holder(parent), role, entries)
        if box.element_tag == "a":
            self.links.append((self._tags[element], self._page, box))
        return self._tags[element]

    def _role(self, element: Any, parent: Element) -> str | None:
        name: str = element.tag
        if name == "table":
            has_headings = element.find(".//th") is not None
            return "Table" if has_headings else "Div"
        if name in _LAYOUT_ROLES and parent.role not in ("Table", "TR"):
            return _LAYOUT_ROLES[name]
        return role_of(element)

    def _replaced(self, box: Any, parent: Element) -> None:
        image = box.replacement
        if isinstance(image, StripImage):
            numbers = self.structure.mark(self._holder(parent), self._page, image.strip.tags)
        elif isinstance(image, PaintedImage) and image.reading.entries:
            numbers = self.structure.mark(self._holder(parent), self._page, (image.reading,))
        elif alt := _description(box.element):
            left, top = box.content_box_x(), self._pages[self._page].height - box.content_box_y()
            corners = left, top - box.height, left + box.width, top
            bounds = " ".join(f"{each * _POINTS_A_PIXEL:.0f}" for each in corners)
            entries = f"/Alt{pdf_text(alt)}/A<</O/Layout/BBox[{bounds}]>>"
            figure = self._add(self._holder(parent), "Figure", entries)
            numbers = self.structure.mark(figure, self._page)
        else:
            return
        self._marks.numbers[box] = numbers


def _is_note(box: Any) -> bool:
    return bool(box.element_tag == "span" and box.is_floated())


def _description(element: Any) -> str:
    return str(element.get("alt") or element.findtext("{http://www.w3.org/2000/svg}title") or "")


def _cell_entries(cell: Any) -> str:
    spans = {"ColSpan": getattr(cell, "colspan", 1), "RowSpan": getattr(cell, "rowspan", 1)}
    spanned = "".join(f"/{name} {count}" for name, count in spans.items() if count > 1)
    if cell.element_tag == "th":
        return heading_scope(cell.element.get("scope") == "row").replace(">>", spanned + ">>")
    return f"/A<</O/Table{spanned}>>" if spanned else ""
