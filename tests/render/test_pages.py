import random

import pypdfium2
import pytest

import mlgen
from mlgen.model.acceptance import accepts
from mlgen.model.paper import PageSettings, preview_paper
from mlgen.questions.views import paper_view
from mlgen.render.documents import key_pdf, paper_pdf, preview_pdf
from mlgen.render.ranges import accepted_range
from mlgen.render.statistical_tables import statistical_table


def page_texts(pdf):
    return [
        " ".join(page.get_textpage().get_text_range().split())
        for page in pypdfium2.PdfDocument(pdf)
    ]


@pytest.fixture(scope="module")
def paper():
    return preview_paper(
        [mlgen.draw_exercise(each.id, 3) for each in mlgen.list_families("stats,boosting")]
    )


@pytest.mark.parametrize("page", ["a4", "letter"])
def test_the_key_opens_with_one_page_of_all_the_answers(paper, page):
    first, second, *_ = page_texts(key_pdf(paper, PageSettings(page=page)))
    for number, exercise in enumerate(paper.exercises, 1):
        assert all(f"{number}{part.label}" in first for part in exercise.parts)
    assert second.startswith("1. ")


def test_every_page_is_numbered_and_no_stem_is_parted_from_its_first_part(paper):
    pages = page_texts(paper_pdf(paper_view(paper), PageSettings()))
    for number, text in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in text
    for number, exercise in enumerate(paper.exercises, 1):
        heading = f"{number}. {exercise.title[:5]}"
        home = next(text for text in pages if heading in text)
        assert "(a)" in home[home.index(heading) :]


def test_tables_are_appended_only_where_needed():
    for family, is_needed in (("two-proportion-z-test", True), ("cohen-kappa", False)):
        last = page_texts(
            paper_pdf(paper_view(preview_paper([mlgen.draw_exercise(family, 1)])), PageSettings())
        )[-1]
        assert ("Standard normal table" in last) == is_needed


def test_the_tables_hold_the_published_values():
    normal, chi_squared = statistical_table("normal"), statistical_table("chi-squared")
    assert (normal[20][0], normal[0][7], normal[20][7]) == ("1.9", "0.06", "0.9750")
    assert (statistical_table("t")[0][3], statistical_table("t")[5][3]) == ("0.025", "2.571")
    assert (chi_squared[0][2], chi_squared[1][2], chi_squared[2][2]) == ("0.05", "3.841", "5.991")


def test_both_ends_of_every_printed_range_are_accepted(paper):
    blanks = [blank for each in paper.exercises for part in each.parts for blank in part.blanks]
    ranges = [(blank, accepted_range(blank)) for blank in blanks]
    ends = [(blank, end) for blank, text in ranges if " to " in text for end in text.split(" to ")]
    assert len(ends) > 50
    assert all(accepts(blank, float(end.replace("−", "-"))) for blank, end in ends)


@pytest.mark.parametrize("size", [21, 150])
def test_large_data_wrap_and_stay_on_the_page(size):
    chance = random.Random(size)
    durations = [chance.randint(1, 300) for _ in range(size)]
    survival = {
        "durations": durations,
        "event_observed": [chance.random() < 0.7 for _ in durations],
        "standard_error_time": 200,
    }
    tests = {"p_values": [round(chance.random() ** 4, 5) for _ in range(size)], "alpha": 0.05}
    for family, given in (("kaplan-meier", survival), ("multiple-testing", tests)):
        assert "Lesson" in page_texts(preview_pdf(mlgen.solve_exercise(family, given)))[-1]
