"""Many of mlgen's own PDFs merged into one, with a bookmark for each.

pikepdf reads each part, and its objects are written straight out. Merging in pikepdf would hold
the whole class in memory, and take time that grows with the square of its size.
"""

import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from mlgen.support.files import replacing

if TYPE_CHECKING:
    import pikepdf

# A reference, or else a string, inside which nothing is one.
_REFERENCE = re.compile(rb"\((?:\\.|[^\\()])*\)|(?<![\d.])(\d+) 0 R", re.DOTALL)


@dataclass(frozen=True)
class MergeJob:
    parts: Sequence[tuple[str, Path]]
    to: Path
    # Each part starts on a sheet of its own, however the file is printed.
    duplex: bool = True


def page_count(path: Path) -> int:
    import pikepdf

    with pikepdf.open(path) as pdf:
        return len(pdf.pages)


def merge(job: MergeJob) -> None:
    with replacing(job.to) as partial, partial.open("wb") as file:
        out = _Writer(file)
        tree = out.reserve()
        branches = [_copy_part(out, path, tree, job.duplex) for _, path in job.parts]
        kids, count = _references([node for node, _ in branches]), sum(len(p) for _, p in branches)
        out.write(tree, b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, count))
        titles = [title for title, _ in job.parts]
        outline = _write_outline(out, titles, [pages[0] for _, pages in branches])
        out.finish(b"<</Type/Catalog/Pages %d 0 R/Outlines %d 0 R>>" % (tree, outline))


class _Writer:
    """Numbered objects in any order, and then the table that finds them."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._offsets = array("Q")
        # The number of each picture and font that is written, by its digest. A class shares them.
        self.shared: dict[bytes, int] = {}
        file.write(b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")

    def reserve(self) -> int:
        self._offsets.append(0)
        return len(self._offsets)

    def write(self, number: int, body: bytes) -> None:
        self._offsets[number - 1] = self._file.tell()
        self._file.write(b"%d 0 obj\n%s\nendobj\n" % (number, body))

    def finish(self, catalogue: bytes) -> None:
        self.write(root := self.reserve(), catalogue)
        start, size = self._file.tell(), len(self._offsets) + 1
        self._file.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self._file.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets)
        trailer = b"trailer\n<</Size %d/Root %d 0 R>>\n" % (size, root)
        self._file.write(trailer + b"startxref\n%d\n%%%%EOF\n" % start)


def _copy_part(out: _Writer, path: Path, tree: int, duplex: bool) -> tuple[int, list[int]]:
    """Copy the pages and all that they refer to. Returns their branch of the tree, and them."""
    import pikepdf

    with pikepdf.open(path) as part:
        branch = out.reserve()
        numbers, waiting = {part.Root.Pages.objgen[0]: branch}, []

        def renumbered(old: int) -> int:
            if old not in numbers:
                if (digest := _shared_digest(item := part.get_object(old, 0))) in out.shared:
                    return out.shared[digest]
                numbers[old] = out.reserve()
                waiting.append((old, item))
                if digest:
                    out.shared[digest] = numbers[old]
            return numbers[old]

        def relinked(found: re.Match[bytes]) -> bytes:
            return b"%d 0 R" % renumbered(int(found[1])) if found[1] else found[0]

        for page in part.pages:
            _detach(page.obj)
        pages = [renumbered(page.obj.objgen[0]) for page in part.pages]
        for old, item in waiting:
            if isinstance(item, pikepdf.Stream):
                head = _REFERENCE.sub(relinked, item.stream_dict.unparse())
                out.write(
                    numbers[old], b"%s\nstream\n%s\nendstream" % (head, item.read_raw_bytes())
                )
            else:
                out.write(numbers[old], _REFERENCE.sub(relinked, item.unparse(resolved=True)))
        if duplex and len(pages) % 2:
            pages.append(out.reserve())
            size = part.pages[0].mediabox.unparse()
            out.write(
                pages[-1], b"<</Type/Page/Parent %d 0 R/MediaBox%s/Resources<<>>>>" % (branch, size)
            )
    kids = _references(pages)
    out.write(branch, b"<</Type/Pages/Parent %d 0 R/Kids[%s]/Count %d>>" % (tree, kids, len(pages)))
    return branch, pages


def _detach(page: "pikepdf.Object") -> None:
    """The tags stay behind. So do form fields, which have the same names on every paper."""
    links = []
    if "/Annots" in page:
        page.Annots = links = [each for each in page.Annots.as_list() if each.Subtype != "/Widget"]
    for item in (page, *links):
        for key in {"/StructParents", "/StructParent", "/Tabs"} & set(item.keys()):
            del item[key]


def _shared_digest(item: object) -> bytes:
    """Empty unless it is a font or picture that refers to no other object, such as a mask."""
    import pikepdf

    if not isinstance(item, pikepdf.Stream):
        return b""
    if item.get("/Subtype") != "/Image" and "/Length1" not in item:
        return b""
    head = item.stream_dict.unparse()
    return b"" if b" 0 R" in head else sha256(head + item.read_raw_bytes()).digest()


def _write_outline(out: _Writer, titles: Sequence[str], pages: Sequence[int]) -> int:
    root, items = out.reserve(), [out.reserve() for _ in titles]
    for item, title, page in zip(items, titles, pages, strict=True):
        text = ("\N{BYTE ORDER MARK}" + title).encode("utf-16-be").hex().encode()
        links = b"/Prev %d 0 R" % (item - 1) if item != items[0] else b""
        links += b"/Next %d 0 R" % (item + 1) if item != items[-1] else b""
        out.write(
            item, b"<</Title<%s>/Parent %d 0 R/Dest[%d 0 R/Fit]%s>>" % (text, root, page, links)
        )
    out.write(root, b"<</First %d 0 R/Last %d 0 R/Count %d>>" % (items[0], items[-1], len(items)))
    return root


def _references(numbers: Sequence[int]) -> bytes:
    return b" ".join(b"%d 0 R" % number for number in numbers)
