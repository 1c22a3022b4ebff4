"""What mlgen paints itself looks as it would if stock WeasyPrint drew it."""

import re
from functools import partialmethod

import numpy as np
import pypdfium2
import pytest
from scipy.ndimage import maximum_filter

import mlgen
from helpers.pages import html_pdf, weasyprints_layout
from mlgen.model.exercise import Line
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.render.documents import document_pdf, key_pdf
from mlgen.render.errors import LayoutError
from mlgen.render.weasyprint import renderer
from stock import stock_pdf

FORMULAS = [
    r"\hat\kappa_{12}^2 = \frac{p_o - p_e}{\sqrt{1 - p_e}} \approx -0.4898",
    r"\sum_{i=1}^{n} \left\lceil \frac{x_i}{2} \right\rceil \le \binom{7}{3} e^{-\lambda}",
    r"\begin{pmatrix} 1 & -2 \\ 3.5 & 4 \end{pmatrix}^{\top} \mathbf{w}'_1 \cancel{2}",
]


def dark_pixels(pdf, page=0):
    return (
        pypdfium2.PdfDocument(pdf)[page].render(scale=3, grayscale=True).to_numpy().squeeze() < 128
    )


def unmatched(one, other, reach):
    """The share of either one that has none of the other within `reach` pixels."""
    pairs = ((one, other), (other, one))
    return max((a & ~maximum_filter(b, 2 * reach + 1)).sum() / a.sum() for a, b in pairs)


def text_area(pixels):
    """From the first line down, less the footer. Only fast layout keeps a top margin."""
    body = pixels[: int(0.94 * len(pixels))]
    return np.roll(body, -body.any(axis=1).argmax(), axis=0)


def tops(pdf):
    """How far down the document each piece of text stands."""
    pages = enumerate(pypdfium2.PdfDocument(pdf))
    return [
        1000 * number - each.get_bounds()[3]
        for number, page in pages
        for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT])
    ]


def page_of(body):
    return PageSettings(templates={"test.html": f"<!DOCTYPE html><body>{body}"})


def words(pdf):
    text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf))
    return re.findall(r"[A-Za-z]{5,}", text)


@pytest.mark.parametrize("tex", FORMULAS)
def test_a_painted_formula_matches_its_svg(tex):
    design = page_of("<p>Before {{ tex | formula(true) }} after")
    painted = dark_pixels(document_pdf("test.html", design, tex=tex))
    assert unmatched(painted, dark_pixels(stock_pdf("test.html", design, tex=tex)), 1) < 0.002
    changed = dark_pixels(stock_pdf("test.html", design, tex=tex.replace("2", "7")))
    assert unmatched(painted, changed, 1) > 0.002


@pytest.mark.parametrize("family", ["kaplan-meier", "svd-low-rank"])
@pytest.mark.parametrize("template", ["paper.html", "key.html"])
def test_fast_layout_matches_weasyprints_own_layout(family, template):
    paper = preview_paper([mlgen.draw_exercise(family, 1)])
    # Beside a tall line, fast layout puts points on its baseline, and WeasyPrint at its top.
    design = PageSettings(css=".answers .points { display: none }")
    fast = document_pdf(template, design, paper=paper)
    with weasyprints_layout():
        slow = document_pdf(template, design, paper=paper)
    assert fast != slow
    assert sorted(words(fast)) == sorted(words(slow))
    pages = len(pypdfium2.PdfDocument(slow))
    assert len(pypdfium2.PdfDocument(fast)) == pages
    for page in range(pages):
        assert (
            unmatched(text_area(dark_pixels(fast, page)), text_area(dark_pixels(slow, page)), 3)
            < 0.02
        )


@pytest.mark.parametrize(
    "css", ["", "@page { size: a4 landscape; margin-right: 9cm } @page :first { margin-top: 7cm }"]
)
def test_joining_strips_moves_nothing_and_needs_no_second_layout(css, monkeypatch):
    families = "kaplan-meier", "cohen-kappa", "bootstrap"
    paper = preview_paper([mlgen.draw_exercise(each, 1) for each in families])
    held, check = [], renderer.runs_hold
    monkeypatch.setattr(renderer, "runs_hold", lambda pages: held.append(check(pages)) or held[-1])
    joined = key_pdf(paper, PageSettings(css=css))
    assert held == [True]
    monkeypatch.setattr(renderer.PageRuns, "join", lambda *_: None)
    apart = key_pdf(paper, PageSettings(css=css))
    assert joined != apart
    assert tops(joined) == pytest.approx(tops(apart), abs=0.1)


def test_pages_that_were_foreseen_wrongly_are_laid_out_again(monkeypatch):
    html = "".join(f"<p>line {number}</p>" for number in range(70))
    usual, join = html_pdf(html), renderer.PageRuns.join
    for height in (500, 1200):
        wrongly = partialmethod(
            lambda runs, height, root, *_: join(runs, root, height, height), height
        )
        monkeypatch.setattr(renderer.PageRuns, "join", wrongly)
        assert tops(html_pdf(html)) == pytest.approx(tops(usual), abs=0.1)


@pytest.mark.parametrize("before", ["<p>Known height", "<p><u>Unknown height</u>"])
def test_a_long_table_has_its_headings_on_each_page_as_in_weasyprints_layout(before):
    rows = "".join(f"<tr><td>{row}<td>{row**2}" for row in range(100))
    html = (
        f'{before}<table class="long"><thead><tr><th>Number<th>Square</thead>{rows}</table><p>End'
    )
    fast, slow = html_pdf(html), html_pdf(html, fast=False)
    assert words(fast)[2:] == words(slow)[2:] == ["Number", "Square"] * 3
    for page in range(3):
        assert unmatched(*(text_area(dark_pixels(each, page)) for each in (fast, slow)), 3) < 0.1


def test_a_line_in_two_images_looks_as_it_does_in_one():
    line = Line(symbol="z", formula=r"\frac{d}{s}", numbers=r"-\frac{3}{2}", result="-1.5")
    design = page_of("<p>{{ line | line }}")
    two, one = (
        dark_pixels(make("test.html", design, line=line)) for make in (document_pdf, stock_pdf)
    )
    assert unmatched(two, one, 1) < 0.002


def test_a_painted_figure_matches_its_svg():
    figure = mlgen.draw_exercise("kaplan-meier", 1).closing[-1].figure
    design = page_of("{{ figure | figure }}")
    painted, stock = (
        dark_pixels(make("test.html", design, figure=figure)) for make in (document_pdf, stock_pdf)
    )
    assert unmatched(painted, stock, 3) < 0.02


def test_the_numbers_of_a_formula_can_be_copied():
    pdf = document_pdf("test.html", page_of("{{ tex | formula }}"), tex=r"x^{12} = 0.4898")
    assert "x12=0.4898" in "".join(
        pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_range().split()
    )


def test_what_fast_layout_cannot_do_is_left_to_weasyprint():
    html = "<p>A paragraph with <sup>raised</sup> words</p><p>অনন্যা <u>Chowdhury</u></p>"
    pdf = html_pdf(html)
    assert words(pdf) == ["paragraph", "raised", "words", "Chowdhury"]


@pytest.mark.parametrize(
    ("html", "complaint"),
    [
        ("<p>" + "wide" * 60 + "</p>", "would not fit"),
        (
            '<div style="break-inside: avoid"><table><td style="height: 40cm">x</table></div>',
            "would not fit",
        ),
        ("<p>\U0010fffd</p>", "notdef"),
        ('<img src="file:///no/such/logo.png" alt="logo">', "Failed to load"),
        ('<img src="http://localhost/logo.png">', "disallowed protocol"),
    ],
)
def test_a_page_that_would_print_wrongly_is_an_error(html, complaint):
    with pytest.raises(LayoutError, match=complaint):
        html_pdf(html)
