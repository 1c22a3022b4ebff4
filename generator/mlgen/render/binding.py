"""Many PDFs bound into one, with a bookmark for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from mlgen.files import replacing


@dataclass(frozen=True)
class Binding:
    parts: Sequence[tuple[str, Path]]
    to: Path
    # Each part starts on a sheet of its own, however the file is printed.
    duplex: bool = True


def page_count(path: Path) -> int:
    import pikepdf

    with pikepdf.open(path) as pdf:
        return len(pdf.pages)


def bind(binding: Binding) -> None:
    import pikepdf

    with pikepdf.new() as bound, replacing(binding.to) as partial:
        pages = 0
        with bound.open_outline() as outline:
            for title, path in binding.parts:
                with pikepdf.open(BytesIO(path.read_bytes())) as part:
                    bound.pages.extend(part.pages)
                    outline.root.append(pikepdf.OutlineItem(title, pages))
                    pages += len(part.pages)
                    if binding.duplex and pages % 2:
                        _, _, width, height = map(float, part.pages[0].mediabox)
                        bound.add_blank_page(page_size=(width, height))
                        pages += 1
        bound.save(
            partial, deterministic_id=True, stream_decode_level=pikepdf.StreamDecodeLevel.none
        )
