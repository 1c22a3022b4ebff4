"""Tagged PDF, through hooks on one document's pages.

WeasyPrint's own tagging would call each block a figure, and cut a paragraph or table in two at a
page's end.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any
from xml.sax.saxutils import escape

import pydyf
from msgspec.structs import replace
from weasyprint.formatting_structure import boxes

from mlgen.render.structure import Link
from mlgen.render.tags import pdf_text, without_marks
from mlgen.render.weasyprint.images import StripImage
from mlgen.render.weasyprint.painter import Painter
from mlgen.render.weasyprint.reading_order import Marks, Reader

# Scripts whose glyphs are not in the order of their letters.
_REORDERED = re.compile("[\u0900-\u0dff\u1000-\u109f\u1780-\u17ff]")
_PAGINATION = "/Artifact<</Type/Pagination>>BDC"
_CONTROLS = re.compile("[\x00-\x1f\ufffe\uffff]")
_METADATA = """<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/">
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/"{claim}>
<dc:title><rdf:Alt><rdf:li xml:lang="x-default">{title}</rdf:li></rdf:Alt></dc:title>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="r"?>"""
_UNIVERSAL_ACCESS = ' xmlns:pdfuaid="http://www.aiim.org/pdfua/ns/id/" pdfuaid:part="1"'


def add_tags(document: Any, painter: Painter) -> Callable[[Any], list[str]]:
    """Have each page mark what it paints. Returns what ties the painted PDF to its tags."""
    reader = Reader(document)
    for number, page in enumerate(document.pages):
        page.paint = partial(_paint, page, page.paint, reader.read(number), painter)
    return partial(_finish, reader, document)


def _paint(
    page: Any, original: Any, marks: Marks, painter: Painter, stream: Any, scale: float
) -> None:
    _answer_marks(stream, marks, painter, None)
    original(stream, scale)
    for graphic, (x, y) in page._page_box.margin_lines:
        unmarked = f"{_PAGINATION} {without_marks(graphic.operators)}EMC"
        painter.paint(stream, replace(graphic, operators=unmarked), scale, (x * scale, y * scale))


def _answer_marks(stream: Any, marks: Marks, painter: Painter, group: Any) -> None:
    """Answer WeasyPrint's calls to mark each thing that it draws, on a page or in a `group`."""
    write, is_open = stream.stream.append, False

    @contextmanager
    def between(opening: str, ends_line: Any = None) -> Iterator[None]:
        nonlocal is_open
        if is_open:  # an underline or a background inside a picture belongs to the picture
            yield
            return
        is_open = True
        write(opening.encode())
        yield
        if ends_line is not None:
            painter.paint_space(stream, ends_line)
        write(b"EMC")
        is_open = False

    def marked(box: Any, _role: str) -> Any:
        numbers = marks.numbers.get(box)
        if numbers is None:
            return between(_PAGINATION)
        if group:
            marks.groups.setdefault(group, []).extend(numbers)
        if not isinstance(box, boxes.TextBox):
            if isinstance(box.replacement, StripImage):
                box.replacement.marks = numbers
                return nullcontext()
            return between(f"/Figure<</MCID {numbers[0]}>>BDC")
        # WeasyPrint draws no space at a line's end, or by itself, and words would run together.
        is_last = box in marks.line_ends and not box.text.endswith(("-", "–"))
        needs_space = is_last or box.text.isspace()
        exact = _REORDERED.search(box.text) and "/ActualText" + pdf_text(box.text + " " * is_last)
        return between(f"/Span<</MCID {numbers[0]}{exact or ''}>>BDC", box if needs_space else None)

    def add_group(*area: float) -> Any:
        """What is see-through is drawn in a stream of its own."""
        inner = type(stream).add_group(stream, *area)
        if not is_open:
            _answer_marks(inner, marks, painter, inner)
        return inner

    stream.marked, stream.artifact = marked, partial(between, "/Artifact BMC")
    stream.add_group = add_group


def _finish(reader: Reader, document: Any, pdf: Any) -> list[str]:
    """Returns the tags, as objects that are to follow all the PDF's own."""
    pages = pdf.pages["Kids"][::3]
    for key, page in enumerate(pages):
        pdf.objects[page].update(StructParents=key, Tabs="/S")
    for tag, page, box in reader.links:
        if note := box.link_annotation:
            note["StructParent"] = reader.structure.link(tag, Link(page, note.number))
            note["Contents"] = pydyf.String("".join(box.element.itertext()))
    for page, marks in enumerate(reader.marks):
        for group, numbers in marks.groups.items():
            group.extra["StructParents"] = reader.structure.group(page, numbers, group.number)
    title = _CONTROLS.sub(" ", document.metadata.title or "").strip()
    claim = _UNIVERSAL_ACCESS if title and document.metadata.lang else ""
    packet = _METADATA.format(title=escape(title), claim=claim).encode()
    pdf.add_object(metadata := pydyf.Stream([packet], {"Type": "/Metadata", "Subtype": "/XML"}))
    root = len(pdf.objects)
    pdf.catalog.update(
        StructTreeRoot=f"{root} 0 R",
        MarkInfo="<</Marked true>>",
        ViewerPreferences="<</DisplayDocTitle true>>",
        Metadata=metadata.reference,
    )
    return reader.structure.objects(root, pages)
