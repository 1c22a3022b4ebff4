"""HTML to PDF. A missing glyph, a failed image or a clipped line is an error, not a log line."""

import gc
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from mlgen.render.fast_layout.blocks import Leaf, footer_text, with_galleys
from mlgen.render.formulas import DEPTH_STEP, UNITS_PER_EM
from mlgen.render.images import FormulaImages
from mlgen.support.errors import MlgenError
from mlgen.support.locations import TEMPLATES

_DEPTH_CLASSES = 200
_NO_PANGO = """PDFs need the Pango library, which was not found. Install it:
  Debian, Ubuntu:  sudo apt install libpango-1.0-0 libpangoft2-1.0-0
  macOS:           brew install pango
  Windows:         in MSYS2, pacman -S mingw-w64-x86_64-pango"""


class LayoutError(MlgenError):
    """A page would be printed wrongly."""


class Engine:
    """Holds the fonts and parsed stylesheets, which are slow to set up."""

    def __init__(self) -> None:
        try:
            import weasyprint
            from weasyprint.text.fonts import FontConfiguration
        except OSError:
            raise MlgenError(_NO_PANGO) from None
        from mlgen.render.weasyprint import painting as weasy
        from mlgen.render.weasyprint import tagging

        self._weasyprint, self._weasy, self._tagging = weasyprint, weasy, tagging
        self._fonts = FontConfiguration()
        self._painter = weasy.Painter()
        self._fetcher = weasyprint.URLFetcher(allowed_protocols=("file", "data"))
        self._sheets: dict[str, Any] = {}

    def pdf(self, html: str, images: FormulaImages, css: str, fast: bool = True) -> bytes:
        """Galleys know only the shipped stylesheets, so turn them off for any other."""
        self._painter.start_document()
        with _warnings_as_errors(), _collecting_garbage_once():
            document = self._laid_out(html, images, css, fast)
            for page, text in self._weasy.strays(document):
                raise LayoutError(f"On page {page}, '{text}' would not fit. Shorten it.")
            # Only the shipped templates are known to meet PDF/UA.
            pdf = self._tagging.tagged_pdf(document, self._painter, claims_ua=fast)
            del document
        return pdf

    def _laid_out(self, html: str, images: FormulaImages, css: str, fast: bool) -> Any:
        weasy, refused = self._weasy, set[str]()
        cached: dict[str, object] = {
            address: weasy.PaintedImage(image, self._painter)
            for address, image in images.by_address.items()
        }
        if fast and (footer := footer_text(html)):
            cached[weasy.FOOTER] = lambda page, pages: weasy.BlockImage(
                Leaf("p", footer(page, pages), images.graphic), self._painter
            )
        while True:
            page, leaves = with_galleys(html, images.graphic, refused) if fast else (html, {})
            cached |= {
                address: weasy.BlockImage(leaf, self._painter) for address, leaf in leaves.items()
            }
            kind = weasy.Page if fast else self._weasyprint.HTML
            document = kind(string=page, url_fetcher=self._fetcher).render(
                self._fonts, stylesheets=[self._sheet(css)], cache=cached
            )
            if not (more := {leaf.html for leaf in leaves.values() if leaf.refused}):
                return document
            refused |= more

    def _sheet(self, css: str) -> Any:
        if css not in self._sheets:
            depths = "".join(
                f".d{steps}{{vertical-align:-{steps * DEPTH_STEP / UNITS_PER_EM}em}}"
                for steps in range(_DEPTH_CLASSES)
            )
            self._sheets[css] = self._weasyprint.CSS(
                string=depths + css,
                base_url=TEMPLATES.as_uri() + "/",
                font_config=self._fonts,
                url_fetcher=self._fetcher,
            )
        return self._sheets[css]


@cache
def shared_engine() -> Engine:
    return Engine()


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []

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
