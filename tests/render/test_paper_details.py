"""What an instructor would notice on a paper: its notes, names, points and tables."""

import re

import pypdfium2
import pytest
from msgspec.structs import replace

from helpers.fitted_pages import FITTED, drawn, fitted, places, texts
from helpers.papers import CONCEPTS, paper_of
from mlgen.assignment.missing_head import missing_head_notices
from mlgen.model.paper import PageSettings, Slot
from mlgen.questions.views import paper_view
from mlgen.render.documents import key_pdf, paper_pages, paper_pdf
from mlgen.render.errors import LayoutError
from mlgen.render.pages.breaks import PagePlanner

WIDE = "body { font-family: mlgen-mono; font-size: 11pt } @page { margin: 30mm 28mm }"
LARGE = replace(FITTED, large_print=True)


def boxes_of(pdf, text):
    """The left, foot, right and top of the first character of each match."""
    for page in pypdfium2.PdfDocument(pdf):
        words = page.get_textpage()
        search = words.search(text, match_case=True)
        while found := search.get_next():
            yield words.get_charbox(found[0], loose=True)


@pytest.fixture(scope="module")
def kmeans():
    return drawn("cohen-kappa", "kmeans")


@pytest.mark.parametrize(
    "design", [FITTED, replace(FITTED, layout="fixed"), replace(FITTED, css=WIDE), LARGE]
)
def test_a_later_page_has_the_story_and_formulas_or_says_where_they_are(kmeans, design):
    pages = texts(fitted([kmeans], design)[0])
    continued = [each for each in pages if "k-means continued" in each[:60]]
    assert continued
    for page in continued:
        note = re.search(r"See pages? ([\d, ]+) for", page)
        referred = [pages[int(each) - 1] for each in note[1].split(",")] if note else []
        for needed in ("starts from the", "assigns every point"):
            assert any(needed in each for each in (page, *referred))
            assert design.large_print or needed in page
    assert design.large_print or all(re.search(r"\([a-e]\) ", each) for each in pages[1:])


@pytest.mark.parametrize("layout", ["fitted", "fixed"])
def test_each_name_stands_clear_of_the_answer_before_it(kmeans, layout):
    [pdf] = fitted([kmeans], PageSettings(layout=layout))
    names = [box for column, (_, box) in places(pdf).items() if column.startswith("2a.")]
    ticks = list(boxes_of(pdf, "☐"))
    assert len({round(foot) for _, foot, _, _ in ticks}) <= len(names) == 6
    for name in names:
        before = [right for _, foot, right, top in ticks if foot < name.ury and name.lly < top]
        assert all(name.llx - right > 30 for right in before if right < name.llx)


def test_long_options_stand_in_columns_and_a_written_answer_is_named_at_its_start():
    paper = paper_of([Slot("symmetric-eigen"), *CONCEPTS])
    [pdf] = fitted([paper], FITTED)
    assert min(box.llx for _, box in places(pdf).values()) > 18 * 72 / 25.4
    lefts = [round(box[0]) for each in ("☐ pos", "☐ neg", "☐ ind") for box in boxes_of(pdf, each)]
    assert (len(lefts), len({*lefts})) == (5, 2)
    assert re.search(r"\da Your answer:", " ".join(texts(pdf)))


def test_compact_points_stand_in_one_column():
    [pdf] = fitted([drawn("cuped", "xgboost-split-gain")], PageSettings(layout="compact"))
    lefts = [box[0] for points in "1234" for box in boxes_of(pdf, f"[{points}]")]
    assert len(lefts) == 8
    assert max(lefts) - min(lefts) < 0.5


@pytest.mark.parametrize("layout", ["fitted", "compact"])
def test_the_normal_table_suits_a_narrow_page(layout):
    [pdf] = fitted([drawn("mcnemar-test")], PageSettings(layout=layout, css=WIDE))
    assert " 3.4 .9997 " in texts(pdf)[-1]


def test_id_goes_to_the_next_line_with_its_box():
    paper = replace(drawn("cohen-kappa"), role="version")
    [pdf] = fitted([paper], replace(FITTED, css=WIDE, fillable=True))
    (_, foot, _, top), box = next(boxes_of(pdf, "ID")), places(pdf)["id"][1]
    assert box.lly < (foot + top) / 2 < box.ury


def test_what_does_not_fit_is_named():
    design = PageSettings(css=".lookup { font-size: 30pt }")
    with pytest.raises(LayoutError, match="under 'Standard normal table', a table would not fit"):
        paper_pdf(paper_view(drawn("mcnemar-test")), design)


def test_large_print_heads_each_page_of_a_table_and_keeps_names_off_the_box_above():
    design = replace(LARGE, formulas="sheet", page="letter", css="body { font-size: 12pt }")
    [pdf] = fitted([drawn("kaplan-meier", "mcnemar-test")], design)
    pages = texts(pdf)
    assert "A formula sheet follows" in pages[0]
    assert ["Standard normal table" in each for each in pages[-3:]] == [False, True, True]
    above, below = (places(pdf)[each][1] for each in ("1a.3", "1a.4"))
    assert above.lly - below.ury > 12


@pytest.mark.parametrize("element", ["html", "body"])
def test_a_size_in_the_instructors_css_reaches_the_key(element):
    paper = drawn("cohen-kappa")

    def height(css):
        _, foot, _, top = next(boxes_of(key_pdf(paper, PageSettings(css=css)), "Each range"))
        return top - foot

    assert height(f"{element} {{ font-size: 12pt }}") > 1.13 * height("")


def test_exercises_with_little_space_are_listed():
    view = paper_view(drawn("cuped", "cohen-kappa", "gradient-boosting-step"))
    measures = paper_pages(view, FITTED).measure()
    plans = [PagePlanner(measures, replace(FITTED, pages=count)).plan() for count in (3, 6)]
    assert [3 in each.cramped for each in plans] == [True, False]
    assert 2 not in plans[0].cramped


@pytest.mark.parametrize(
    ("block", "lost"),
    [
        ("{% block heading %}Wessex{% endblock %}", []),
        ("{% block head %}<p>Wessex</p>{% endblock %}", ["a name", "figures"]),
        ("{% block head %}<p>Wessex. Candidate number:</p>{% endblock %}", ["figures"]),
    ],
)
def test_a_template_that_loses_the_name_or_the_note_on_figures_gets_a_notice(block, lost):
    design = replace(FITTED, templates={"paper.html": '{% extends "mlgen/paper.html" %}' + block})
    paper = replace(drawn("cohen-kappa"), role="version")
    notice = "".join(missing_head_notices(paper, design))
    assert [each for each in ("a name", "figures") if each in notice] == lost
    first = texts(paper_pdf(paper_view(paper), design))[0]
    assert first.startswith("Wessex")
    assert design.course not in first[: first.index("Cohen")]


def test_instructions_suit_the_way_of_answering():
    def head(slot, **settings):
        return paper_pages(paper_view(paper_of([slot])), replace(FITTED, **settings)).head()

    written, chosen = Slot("cohen-kappa"), Slot("cohen-kappa", format="choice")
    assert "give answers to" in head(written)
    assert "carry at least four" in head(chosen)
    assert "give answers to" not in head(chosen)
    assert "space under" in head(written)
    assert all("separate paper" in head(each, fillable=True) for each in (written, chosen))
