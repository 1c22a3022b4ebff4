"""How one PDF is compressed. pydyf always uses zlib's slowest level, and packs every object."""

from typing import Any

import pydyf
from isal import isal_zlib

_LEVEL = 2


def compress_quickly(pdf: Any) -> None:
    """Compress the streams that the PDF has, and those that writing it will add.

    Only the tags go into the packed stream, so that merging need not unpack it.
    """
    objects = pdf.objects
    for number, item in enumerate(objects):
        if number and isinstance(item, pydyf.Object):
            objects[number] = _Unpacked(item) if item.compressible else _compressed(item)

    def add(item: Any) -> None:
        item.number = len(objects)
        objects.append(_compressed(item))

    pdf.add_object = add


class _Unpacked(pydyf.Object):  # type: ignore[misc]
    compressible = False

    def __init__(self, item: Any) -> None:
        super().__init__()
        self.number, self._item = item.number, item

    @property
    def data(self) -> Any:
        return self._item.data


def _compressed(item: Any) -> Any:
    if isinstance(item, pydyf.Stream) and item.compress:
        parts = [each if type(each) is bytes else pydyf._to_bytes(each) for each in item.stream]
        item.stream = [isal_zlib.compress(b"\n".join(parts), _LEVEL)]
        item.extra, item.compress = {**item.extra, "Filter": "/FlateDecode"}, False
    return item
