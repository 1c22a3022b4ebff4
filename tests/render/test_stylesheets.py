"""Fast layout obeys a stylesheet as plain WeasyPrint does, or leaves the element to it."""

from functools import cache
from io import BytesIO

import numpy as np
import pikepdf
import pypdfium2
import pytest
import weasyprint
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont
from weasyprint.text.fonts import FontConfiguration

import mlgen
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.questions.views import paper_view
from mlgen.render.documents import LINE_EMS, paper_pdf, stylesheet
from mlgen.render.engine import page_pdf
from mlgen.render.html_tree import parse_html
from mlgen.render.images import FormulaImages
from mlgen.render.weasyprint import renderer
from mlgen.support.locations import TEMPLATES

HTML = """<html lang="en"><title>Test</title><body data-footer="Quiz"><section class="exercise">
<div class="stem"><h2><span class="points">4 points</span>1. Agreement</h2>
<p><b>Two</b> <i>raters</i> label the same photographs independently, and their agreement is \
summarised underneath, with characteristically straightforward percentages.</p>
<table><thead><tr><th>Rater<br>one<th class="right">Count</thead>
<tr><td>yes<td class="right">120<tr><th scope="row">no<td class="right">7</table></div>
<p class="prompt"><span class="points">[2]</span><b>(a)</b> Find it.</p>
<p class="result"><span class="boxed">0.48</span></p>
<div class="lesson"><p>Chance explains some.</p><p>Not all.</p></div></section>"""
# A small page is quick to compare, and viewers differ in how dark they make a hairline.
SMALL = "@page { size: 120mm 135mm; margin: 8mm 10mm 12mm } th { border-bottom-width: 1pt }"
# WeasyPrint sets no text under any of these.
QUICK = [
    "body { font-size: 12pt }",
    "p { color: navy }",
    "body { font-family: mlgen-mono }",
    "body { font-family: sans-serif }",
    "p { font-weight: bold } i { font-weight: normal; font-size: 1.4em; color: red }",
    "p, td { line-height: 1.8 }",
    "p { margin: 1em 2em; text-indent: 1em }",
    "p { text-align: right } td { text-align: left }",
    "p { text-align: justify }",
    "body { margin: 0 5% } p { padding: 1% 0 0 10% }",
    "body { hyphens: auto } .stem p { width: 40mm }",
    "body { letter-spacing: .03em; word-spacing: .3em }",
    "h2 { text-transform: uppercase; background: #fc0; border: 2pt solid teal; padding: 1mm }",
    ".stem { border-left: 3pt solid red; padding: 2mm } .lesson { max-width: 50%; margin: auto }",
    ".exercise { background: #def; padding: 3mm; border: 1pt dashed }",
    "p { border: 2pt dotted; border-radius: 2mm }",
    ".points, .lesson p + p, thead { display: none }",
    ".prompt::before { content: 'Part '; color: red } b::after { content: '!' }",
    "td, th { border: 2pt solid #c00; padding: 2mm; vertical-align: middle }",
    "table { border-collapse: collapse; width: 100% } td, th { border: 2pt solid }",
    "table { border-spacing: 2mm; margin-left: 0 } tr:nth-child(even) { background: #aaa }",
    ".stem { width: 45mm } .right::after { content: ' of all those seen' }",
    ".boxed { background: yellow; border: 3pt solid blue; padding: 2mm }",
    "@page { size: 150mm 140mm; margin: 20mm }",
    "@page { @top-right { content: 'Draft ' counter(page); color: red; font-size: 14pt } }",
    "@page { @top-left { content: 'Statistics' } @top-right { content: string(footer) } }",
    ":root { --ink: green } * { box-sizing: border-box } p { color: var(--ink) }",
    ".lesson { columns: 2 }",
    "h2 { border-radius: 1mm; background: #def } h2::before { content: 'Task ' }",
    "body { counter-reset: n } h2::before { counter-increment: n; content: 'Q' counter(n) }",
    "body { counter-reset: n 7 } .lesson { counter-reset: n 40 } .result { display: none }"
    "p::before { counter-increment: n 2; content: counter(n) '. ' } p { border-radius: 1mm }",
]
# WeasyPrint sets some of it, and fast layout the rest.
SHARED = [
    "h2 { text-decoration: underline } i { background: orange }",
    "h2 { font-variant: small-caps } .prompt { color: rgba(0, 0, 0, .3) }",
    "h2::before { counter-increment: n 3; content: 'Q' counter(n, upper-roman) }",
    "h2::before { content: 'Page ' counter(page) } p::after { content: counter(pages) }",
    ".stem p::first-letter { font-size: 2em } .stem { background: linear-gradient(red, white) }",
    ".lesson { display: flex; gap: 9mm } .prompt { visibility: hidden }",
    "table { float: right; margin-top: -9mm } .prompt { font-size: 15pt }",
    "td { height: 12mm } .result { opacity: .3; position: relative; left: 2cm }",
    "@page { @bottom-center { content: none } @left-middle { content: 'A'; background: red } }",
    "body::after { content: 'DRAFT'; position: fixed; top: 9cm; font-size: 30pt; opacity: .5 }",
]


def pixels(pdf):
    (page,) = pypdfium2.PdfDocument(pdf)
    return page.render(scale=1.5).to_numpy()[..., :3].astype(np.int16)


def differing(one, other):
    """How many pixels of either have no like colour next to them in the other."""
    if one.shape != other.shape:
        return one.size
    y, x = np.nonzero((abs(one - other) > 90).any(axis=2)[1:-1, 1:-1])
    counts = []
    for a, b in ((one, other), (other, one)):
        near, own = np.array([b[y + i, x + j] for i in range(3) for j in range(3)]), a[y + 1, x + 1]
        counts.append(((own > near.max(0) + 90) | (own < near.min(0) - 90)).any(axis=1).sum())
    return max(counts)


@cache
def shipped_sheet():
    fonts, css = FontConfiguration(), stylesheet(PageSettings()) + SMALL
    return fonts, weasyprint.CSS(string=css, base_url=TEMPLATES.as_uri() + "/", font_config=fonts)


@cache
def plain(css):
    fonts, shipped = shipped_sheet()
    sheets = [shipped, weasyprint.CSS(string=css)]
    document = weasyprint.HTML(string=HTML).render(fonts, stylesheets=sheets)
    document.fonts = renderer.Painter(None).fonts  # whole fonts, or fontTools, would be slow
    return pixels(document.write_pdf())


@pytest.fixture
def printed(monkeypatch):
    """Gives the page, and the kinds of box that WeasyPrint has laid out."""
    documents = []
    monkeypatch.setattr(renderer, "check_margins", documents.append)

    def run(css, html=HTML):
        whole = stylesheet(PageSettings()) + SMALL + css
        pdf = page_pdf(parse_html(html), FormulaImages(LINE_EMS), whole)
        boxes = [box for page in documents[-1].pages for box in page._page_box.descendants(True)]
        return pdf, {type(box).__name__ for box in boxes}

    return run


@pytest.mark.parametrize("css", QUICK + SHARED)
def test_a_stylesheet_is_obeyed(css, printed):
    pdf, boxes = printed(css)
    assert differing(pixels(pdf), plain(css)) < 12
    assert differing(pixels(pdf), plain("")) > 100
    assert "BlockReplacedBox" in boxes
    assert ("TextBox" in boxes) == (css in SHARED)


def test_a_templates_own_styles_are_obeyed_and_then_forgotten(printed):
    css = "p { color: red }"
    styled, _ = printed("", HTML.replace("<body", f"<style>{css}</style><body"))
    assert differing(pixels(styled), plain(css)) < 12
    assert differing(pixels(printed("")[0]), plain("")) < 12


def test_a_selector_may_compare_an_attribute_that_varies(printed):
    html = '<p data-bookmark="a">kept</p><p data-bookmark="b">gone</p>'
    pdf, _ = printed("[data-bookmark=b] { display: none }", html)
    assert pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range().split()[:2] == [
        "kept",
        "·",
    ]


def test_a_narrower_page_gets_narrower_lines(printed):
    css = ".lesson { page: narrow; text-align: right } @page narrow { margin-right: 60mm }"
    pdf, _ = printed(css)
    text = pypdfium2.PdfDocument(pdf)[1].get_textpage()
    assert text.get_text_range().startswith("Chance")
    assert text.get_charbox(19)[2] < 60 / 25.4 * 72


@pytest.mark.parametrize("css", ["body { font-size: 12pt }", "body { font-family: mlgen-mono }"])
def test_the_score_table_of_ten_exercises_closes_up_in_wider_type(css):
    paper = preview_paper([mlgen.draw_exercise("cohen-kappa", 1)] * 10)
    text = pypdfium2.PdfDocument(paper_pdf(paper_view(paper), PageSettings(css=css)))[
        0
    ].get_textpage()
    assert "Exercise 1 2 3 4 5 6 7 8 9 10 Total" in text.get_text_range()


def test_a_variable_font_is_embedded_at_one_weight(printed, tmp_path):
    builder = FontBuilder(font=TTFont(TEMPLATES / "fonts" / "LiberationMono-Regular.ttf"))
    builder.setupFvar([("wght", 100, 400, 900, "Weight")], [])
    builder.setupGvar({})
    builder.save(path := tmp_path / "variable.ttf")
    face = f"@font-face {{ font-family: varied; src: url({path.as_uri()}) }}"
    pdf, boxes = printed(face + "body { font-family: varied }")
    assert "TextBox" not in boxes
    assert differing(pixels(pdf), plain("body { font-family: mlgen-mono }")) < 12
    with pikepdf.open(BytesIO(pdf)) as opened:
        fonts = [each.DescendantFonts[0] for _, each in opened.pages[0].Resources.Font.items()]
        files = [each.FontDescriptor.FontFile2.read_bytes() for each in fonts]
    assert files
    assert not any("fvar" in TTFont(BytesIO(each)) for each in files)
