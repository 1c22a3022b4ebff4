"""The functions of WeasyPrint that are replaced, since it has no hook for a box of our own.

They are in place only while one of mlgen's documents is rendered, and even then each passes
whatever is not a block on to the function that it replaces.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from weasyprint import draw, html, layout
from weasyprint.formatting_structure import boxes
from weasyprint.layout import block
from weasyprint.layout.percent import resolve_percentages

from mlgen.render.weasyprint.images import BlockImage

# Where a document's cache of images holds the function that makes its footers.
FOOTER = "block:footer"


def _make_box(original: Any, element: Any, box: Any, get_image: Any, base_url: object) -> Any:
    if not (address := element.get("data-mlgen-block")):
        return original(element, box, get_image, base_url)
    replaced = boxes.BlockReplacedBox(element.tag, box.style, element, get_image(url=address))
    replaced.string_set, replaced.bookmark_label = box.string_set, box.bookmark_label
    return [replaced]


def _lay_out(original: Any, context: Any, box: Any, container: Any) -> Any:
    """An image is never told how wide its container is, which a block must know."""
    if not isinstance(box.replacement, BlockImage):
        return original(context, box, container)
    box = box.copy()
    box.replacement.lay_out(box, container)
    return box, None, {"break": "any", "page": None}, [], False


def _draw(original: Any, stream: Any, box: Any) -> None:
    """A block needs none of the fitting and scaling that an image gets."""
    if isinstance(box.replacement, BlockImage):
        box.replacement.paint(stream, box.style, (box.content_box_x(), box.content_box_y()))
    else:
        original(stream, box)


def _make_footer(original: Any, context: Any, page: Any, state: Any) -> Any:
    """WeasyPrint would lay out all sixteen margin boxes of every page."""
    cache = context.get_image_from_uri.keywords["cache"]
    if FOOTER not in cache:
        return original(context, page, state)
    image = cache[FOOTER](state[1]["page"][-1], state[1]["pages"][-1])
    style = context.style_for(page.page_type, "@bottom-center")
    box = boxes.BlockReplacedBox("footer", style, None, image)
    resolve_percentages(box, page)
    image.lay_out(box, page)
    box.position_x = page.content_box_x()
    box.position_y = page.margin_height() - (page.margin_bottom + box.height) / 2
    return [box]


PATCHES: dict[str, tuple[Any, Any]] = {
    "handle_element": (html, _make_box),
    "block_replaced_box_layout": (block, _lay_out),
    "draw_replacedbox": (draw, _draw),
    "make_margin_boxes": (layout, _make_footer),
}


@contextmanager
def patched() -> Iterator[None]:
    with ExitStack() as undoing:
        for name, (module, replacement) in PATCHES.items():
            undoing.callback(setattr, module, name, original := getattr(module, name))
            setattr(module, name, partial(replacement, original))
        yield
