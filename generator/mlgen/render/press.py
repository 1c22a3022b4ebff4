"""HTML to PDF. A missing glyph, a failed image or a clipped line is an error, not a log line."""

import logging
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from mlgen.errors import MlgenError
from mlgen.locations import TEMPLATES
from mlgen.render.formulas import UNITS_PER_EM, Formula, typeset

# A formula hangs below the baseline by a whole number of these, so that a class can say how far.
_DEPTH_STEP = 50
_DEPTH_CLASSES = 200
_NO_PANGO = """PDFs need the Pango library, which was not found. Install it:
  Debian, Ubuntu:  sudo apt install libpango-1.0-0 libpangoft2-1.0-0
  macOS:           brew install pango
  Windows:         in MSYS2, pacman -S mingw-w64-x86_64-pango"""


class LayoutError(MlgenError):
    """A page would be printed wrongly."""


class FormulaImages:
    """The typesetter of one document: it writes <img> tags and remembers their formulas."""

    def __init__(self, line_ems: float) -> None:
        self.line_ems = line_ems
        self.by_address: dict[str, tuple[Formula, int]] = {}
        self._tags: dict[tuple[str, bool], str] = {}

    def __call__(self, tex: str, display: bool) -> str:
        if (tex, display) not in self._tags:
            formula, address = typeset(tex, display), f"math:{len(self._tags)}"
            steps = max(math.ceil(formula.depth / _DEPTH_STEP), 0)
            self.by_address[address] = (formula, steps * _DEPTH_STEP)
            alt = formula.speech.replace('"', "&quot;")
            self._tags[tex, display] = f'<img class="m d{steps}" src="{address}" alt="{alt}">'
        return self._tags[tex, display]


class Press:
    """Holds the fonts and parsed stylesheets, which are slow to set up."""

    def __init__(self) -> None:
        try:
            import weasyprint
            from weasyprint.text.fonts import FontConfiguration
        except OSError:
            raise MlgenError(_NO_PANGO) from None
        from mlgen.render import weasy

        self._weasyprint, self._weasy = weasyprint, weasy
        self._fonts = FontConfiguration()
        self._math_font = weasy.MathFont()
        self._fetcher = weasyprint.URLFetcher(allowed_protocols=("file", "data"))
        self._sheets: dict[str, Any] = {}

    def pdf(self, html: str, images: FormulaImages, css: str) -> bytes:
        cached = {
            address: self._weasy.FormulaImage(formula, depth, self._math_font)
            for address, (formula, depth) in images.by_address.items()
        }
        with _warnings_as_errors():
            document = self._weasyprint.HTML(string=html, url_fetcher=self._fetcher).render(
                self._fonts, stylesheets=[self._sheet(css)], cache=cached
            )
            for page, text in self._weasy.strays(document):
                raise LayoutError(f"On page {page}, '{text}' would not fit. Shorten it.")
            pdf: bytes = document.write_pdf()
        return pdf

    def _sheet(self, css: str) -> Any:
        if css not in self._sheets:
            depths = "".join(
                f".d{steps}{{vertical-align:-{steps * _DEPTH_STEP / UNITS_PER_EM}em}}"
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
def shared_press() -> Press:
    return Press()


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
