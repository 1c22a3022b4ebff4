"""Quicker compression, for one PDF. pydyf always uses zlib's slowest level."""

from typing import Any

import pydyf
from isal import isal_zlib

_LEVEL = 2


def compress_quickly(pdf: Any) -> None:
    """Compress the streams that the PDF has, and those that writing it will add."""
    add = pdf.add_object
    pdf.objects = [*map(_compressed, pdf.objects)]
    pdf.add_object = lambda item: add(_compressed(item))


def _compressed(item: Any) -> Any:
    if isinstance(item, pydyf.Stream) and item.compress:
        item.stream = [isal_zlib.compress(b"\n".join(map(pydyf._to_bytes, item.stream)), _LEVEL)]
        item.extra, item.compress = {**item.extra, "Filter": "/FlateDecode"}, False
    return item
