"""One paper or key, as a Word or LaTeX file."""

from typing import NamedTuple

from msgspec.structs import replace

from mlgen.export.copies.pandoc import Pandoc
from mlgen.export.copies.texts import CopyHtml, printed
from mlgen.export.copies.word_styles import Parts, finished_file, line_in, reference_for
from mlgen.languages import load_language
from mlgen.model.paper import PageSettings, Paper
from mlgen.model.view import PaperView
from mlgen.questions.registry import is_quick_round
from mlgen.render.documents import LINE_EMS, as_printed, document_html, in_language
from mlgen.render.html_tree import parse_html
from mlgen.render.line_width import code_columns


class Copy(NamedTuple):
    content: bytes
    # The files that it needs beside it, by their paths from its folder.
    pictures: dict[str, bytes]
    notices: list[str]


def paper_copy(paper: PaperView, design: PageSettings, pandoc: Pandoc, styles: Parts) -> Copy:
    paper = as_printed(paper, replace(design, fillable=False))
    return _copy("paper.md", paper, in_language(design, paper.language), pandoc, styles)


def key_copy(paper: Paper, design: PageSettings, pandoc: Pandoc, styles: Parts) -> Copy:
    design = in_language(design, paper.language)
    title = load_language(paper.language).say("key_title", title=design.title)
    return _copy("key.md", paper, replace(design, title=title), pandoc, styles)


def _copy(
    template: str, paper: Paper | PaperView, design: PageSettings, pandoc: Pandoc, styles: Parts
) -> Copy:
    design = replace(design, css="", templates={}, fillable=False, large_print=False)
    line = line_in(styles, design.page) if pandoc.program == "word" else None
    ems = line.equation_ems if line else LINE_EMS
    html = CopyHtml(pandoc.program, design.images, code_columns(design), ems)
    [body] = parse_html(document_html("page.html", design, html, {"paper": paper})).iter("body")
    footer = {name: printed(body.attrib[f"data-{name}"]) for name in ("footer", "page", "of")}
    values = {
        "paper": paper,
        "footer": footer,
        "language": load_language(paper.language),
        "is_quick": is_quick_round(paper.slots),
        "raw": html.raw,
        "word_line": line,
        "table_ems": ems,
    }
    markdown = document_html(f"copies/{template}", design, html, values)
    reference = reference_for(styles, design.page, footer) if line else b""
    content, warnings = pandoc.convert(markdown, reference)
    notices = [f"pandoc says: {each[:200]}" for each in warnings] + [
        f"The formula ${tex[:60]}$ has TeX that a copy cannot take, so it is plain text. Check it."
        for tex in html.typesetter.as_text
    ]
    return Copy(finished_file(content) if line else content, html.typesetter.pictures, notices)
