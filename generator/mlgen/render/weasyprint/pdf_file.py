"""WeasyPrint's PDF objects and the tags, as a file.

pydyf's own writer takes zlib's slowest level, and is slow over the thousands of tags. It also packs
every object, where here only the tags are packed, so that merging need not unpack them.
"""

from collections.abc import Sequence
from itertools import accumulate
from struct import Struct
from typing import Any

import pydyf
from isal import isal_zlib

_LEVEL = 2
# How the table at the end finds an object: at an offset (1), or in a pack (2) at an index.
_ENTRY, _ENTRY_WIDTHS = Struct(">BII").pack, "[1 4 4]"


def pdf_file(pdf: Any, tags: Sequence[str]) -> bytes:
    """The tags are ASCII, and their numbers follow those of the PDF's objects."""
    first, count = len(pdf.objects), len(tags)
    pack, info, table = range(first + count, first + count + 3)
    starts = accumulate([len(each) + 1 for each in tags[:-1]], initial=0)
    index = " ".join([f"{number} {start}" for number, start in enumerate(starts, first)])
    packed = {"Type": "/ObjStm", "N": count, "First": len(index) + 1}
    bodies = {each.number: _data(each) for each in pdf.objects[1:]}
    bodies[pack] = _compressed("\n".join([index, *tags]).encode("ascii"), packed)
    bodies[info] = pdf.info.data
    parts = [b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n"]
    parts += [b"%d 0 obj\n%s\nendobj\n" % each for each in bodies.items()]
    offsets = [*accumulate(map(len, parts))]
    entries = [_ENTRY(0, 0, 65535), *(_ENTRY(1, each, 0) for each in offsets)]
    entries[first:first] = [_ENTRY(2, pack, place) for place in range(count)]
    trailer = {"Type": "/XRef", "W": _ENTRY_WIDTHS, "Size": table + 1}
    trailer |= {"Root": pdf.catalog.reference, "Info": f"{info} 0 R"}
    end = table, _compressed(b"".join(entries), trailer), offsets[-1]
    return b"".join([*parts, b"%d 0 obj\n%s\nendobj\nstartxref\n%d\n%%%%EOF\n" % end])


def _data(item: Any) -> bytes:
    if isinstance(item, pydyf.Stream) and item.compress:
        parts = [each if type(each) is bytes else pydyf._to_bytes(each) for each in item.stream]
        return _compressed(b"\n".join(parts), item.extra)
    return bytes(item.data)


def _compressed(content: bytes, entries: dict[str, Any]) -> bytes:
    packed = isal_zlib.compress(content, _LEVEL)
    return bytes(pydyf.Stream([packed], {**entries, "Filter": "/FlateDecode"}).data)
