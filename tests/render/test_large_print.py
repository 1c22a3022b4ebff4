"""Large print, judged from the finished pages."""

import io
import math
import re
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from click.testing import CliRunner
from pypdfium2.raw import FPDF_PAGEOBJ_TEXT

import mlgen
from mlgen.cli import main
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.questions.views import paper_view
from mlgen.render.documents import key_pdf, paper_pdf
from mlgen.render.figures.drawing import Drawing, Pen, Shape, Text
from mlgen.render.figures.shapes import box
from mlgen.render.formulas import typeset
from mlgen.render.large_print.diagrams import fitted_diagram
from mlgen.render.large_print.formulas import wrapped_formula

MM = 72 / 25.4
# The margins, less what a glyph may overhang.
SIDE, FOOT = 14 * MM, 23 * MM
LEAST_POINTS = 15.99
# The scale at which a formula or figure is painted, in pixels to a thousandth of its em.
PAINT_SCALE = re.compile(rb"(?:g|\nq) (0\.0\d+) 0 0 -?\1 ")
FOOTER = b"/Artifact<</Type/Pagination>>"
FAMILIES = [each.id for each in mlgen.list_families()]


def run(command):
    result = CliRunner().invoke(main, [*command.split(), "--jobs", "1"], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def faults(data):
    """Whatever is outside the margins, or smaller than 16 pt apart from a formula's scripts."""
    found = set()
    for number, page in enumerate(pypdfium2.PdfDocument(data), 1):
        width, height = page.get_size()
        for item in page.get_objects():
            left, bottom, right, top = item.get_bounds()
            is_footer = item.type == FPDF_PAGEOBJ_TEXT and top < FOOT
            floor = 4 * MM if is_footer else FOOT
            if left < SIDE or right > width - SIDE or top > height - SIDE or bottom < floor:
                found.add(f"page {number}: outside the margins")
    with pikepdf.open(io.BytesIO(data)) as pdf:
        for number, page in enumerate(pdf.pages, 1):
            body = page.Contents.read_bytes().rpartition(FOOTER)[0]
            sizes = [750 * float(each) for each in PAINT_SCALE.findall(body)]
            sizes += [
                0.75 * float(each) for each in re.findall(rb"/[A-Z]{6} (\d\d?(?:\.\d*)?) Tf", body)
            ]
            if min(sizes, default=0) < LEAST_POINTS:
                found.add(f"page {number}: {min(sizes, default=0):.1f} pt")
    return sorted(found)


@pytest.mark.parametrize("batch", range(math.ceil(len(FAMILIES) / 10)))
def test_every_family_is_large_and_on_the_page(batch):
    paper = preview_paper([mlgen.draw_exercise(each, 1) for each in FAMILIES[10 * batch :][:10]])
    for page in ("a4", "letter"):
        design = PageSettings(page=page, large_print=True)
        assert faults(paper_pdf(paper_view(paper), design)) == []
        assert faults(key_pdf(paper, design)) == []


def test_the_usual_size_would_not_pass():
    paper = preview_paper([mlgen.draw_exercise("cohen-kappa", 1)])
    assert any(" pt" in each for each in faults(paper_pdf(paper_view(paper), PageSettings())))


def test_the_normal_table_is_cut_into_pages_and_loses_no_entry():
    paper = preview_paper([mlgen.draw_exercise("two-proportion-z-test", 1)])
    usual, large = (
        re.findall(
            r"\.\d{4}\b",
            " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)),
        )
        for pdf in (
            paper_pdf(paper_view(paper), PageSettings(large_print=each)) for each in (False, True)
        )
    )
    assert len(usual) >= 350
    assert large == usual


@pytest.mark.parametrize(
    "shape",
    [r"\sqrt{\frac{SUM}{9}}", r"\frac{1}{2}\left(SUM\right)^{2}", r"\frac{SUM}{SUM}"],
)
def test_a_long_sum_inside_a_formula_is_wrapped_and_keeps_its_terms(shape):
    tex = shape.replace("SUM", " + ".join(f"({number}.5 - 7)^{{2}}" for number in range(12)))
    cut = wrapped_formula(tex, True, 25)
    assert all(typeset(piece, True).ems <= 25 for piece in cut)
    layout = r"\\(begin|end)\{aligned\}|\\\\|&|\\quad|\{\}| "
    assert re.sub(layout, "", "".join(cut)) == tex.replace(" ", "")


@pytest.mark.parametrize(("label", "is_turned"), [("7", False), ("seven", True)])
def test_a_wide_diagram_is_drawn_closer_or_turned_if_its_labels_fill_it(label, is_turned):
    cells = [Shape([box(30 * place, 0, 30, 30)], Pen()) for place in range(14)]
    texts = [Text(30 * place + 15, 18, label) for place in range(14)]
    drawing = fitted_diagram(Drawing((0, 0), (420, 30), (420, 30), cells, texts))
    assert drawing.size == pytest.approx((30, 420) if is_turned else (350, 25))
    for cell, text in zip(drawing.shapes, drawing.texts, strict=True):
        xs, ys = zip(*cell.runs[0], strict=True)
        assert min(xs) < text.x < max(xs)
        assert min(ys) < text.y < max(ys)
        assert text.upright == is_turned


def test_choices_quick_rounds_and_feedback_are_large_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    families = "--families adam,svd-low-rank,two-proportion-z-test"
    commands = [
        f"exam {families} --format choice --versions 1 --out choice",
        "exam --topics stats,boosting --format quick --versions 1 --out quick",
        f"homework {families} --students 1 --out work",
    ]
    for command in commands:
        run(f"{command} --seed 1 --large-print")
    headings, row = Path("work/responses.csv").read_text("utf-8-sig").splitlines()
    Path("typed.csv").write_text(f"{headings}\n{row.replace(',,', ',0.5,')}\n", "utf-8")
    run("grade work --responses typed.csv --no-report")
    pdfs = [path for path in tmp_path.rglob("*.pdf") if path.parent.name != "print"]
    assert len(pdfs) == 7
    assert {path: found for path in pdfs if (found := faults(path.read_bytes()))} == {}
