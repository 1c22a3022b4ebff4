"""HTML to PDF. A missing glyph, a failed image or a clipped line is an error, not a log line."""

import gc
import logging
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element

from mlgen.render.errors import LayoutError
from mlgen.render.images import DEPTH_CSS, FormulaImages
from mlgen.support.errors import MlgenError

if TYPE_CHECKING:
    from mlgen.render.weasyprint.positions import Positions
    from mlgen.render.weasyprint.renderer import Renderer

_NO_PANGO = r"""PDFs need the Pango library, which was not found. Install it, then run this again.
  Debian, Ubuntu:  sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Fedora, Arch:    sudo dnf install pango, or sudo pacman -S pango
  macOS:           brew install pango
                   export DYLD_FALLBACK_LIBRARY_PATH="$(brew --prefix)/lib"
  Windows:         install MSYS2 (https://www.msys2.org), and in its UCRT64 shell run
                   pacman -S mingw-w64-ucrt-x86_64-pango
                   If MSYS2 is not in C:\msys64, set WEASYPRINT_DLL_DIRECTORIES to its ucrt64\bin.
Or run `pixi run mlgen` in a clone of mlgen, which brings its own Pango."""


class Document(NamedTuple):
    page: Element
    images: FormulaImages
    css: str


class TextLine(NamedTuple):
    """The width between a paper's margins."""

    mm: float
    ems: float


@cache
def text_line(css: str, language: str) -> TextLine:
    with _warnings_as_errors():
        width, font_size = _renderer().body_sizes(DEPTH_CSS + css, language)
    return TextLine(width * 25.4 / 96, width / font_size)


def page_pdf(
    page: Element,
    images: FormulaImages,
    css: str,
    adjust: "Callable[[Positions], None] | None" = None,
) -> bytes:
    """`adjust` may move what is laid out, before it is checked and painted."""
    renderer = _renderer()
    with _warnings_as_errors(), _collecting_garbage_once():
        return renderer.pdf(page, images, DEPTH_CSS + css, adjust)


def page_positions(page: Element, images: FormulaImages, css: str) -> "Positions":
    """Laid out, but not painted."""
    renderer = _renderer()
    with _warnings_as_errors(), _collecting_garbage_once():
        return renderer.positions(page, images, DEPTH_CSS + css)


def load_renderer() -> None:
    _renderer()


@cache
def _renderer() -> "Renderer":
    try:
        with redirect_stdout(None):  # WeasyPrint prints advice of its own
            from mlgen.render.weasyprint.renderer import Renderer
    except OSError:
        raise MlgenError(_NO_PANGO) from None
    return Renderer()


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []
        own = threading.get_ident()
        self.addFilter(lambda record: record.thread == own)

    def emit(self, record: logging.LogRecord) -> None:
        self.messages.append(re.sub(r"(data:[^,]*),[^'\"]*", r"\1", record.getMessage()))


@contextmanager
def _warnings_as_errors() -> Iterator[None]:
    collector, logger = _Collector(), logging.getLogger("weasyprint")
    logger.addHandler(collector)
    try:
        yield
    finally:
        logger.removeHandler(collector)
    if collector.messages:
        raise LayoutError(f"The PDF would be printed wrongly: {collector.messages[0]}")


@contextmanager
def _collecting_garbage_once() -> Iterator[None]:
    """Layout makes so many objects that collecting as it goes would take a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.collect(0)
        if was_on:
            gc.enable()
