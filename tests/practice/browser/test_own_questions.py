"""A student works through question files and concept questions."""

import pytest

from helpers.online_questions import write_questions
from practice.browser.test_appearance import OVERFLOWING, UNFOLD
from practice.pages import families_in, make_page


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = write_questions(tmp_path_factory.mktemp("own") / "questions")
    files = f"--questions {folder}/mixed.md --questions {folder}/proof.md"
    make_page(folder / "page.html", f"{files} --pools bias-and-variance --variants 2 --seed 1")
    return folder / "page.html"


def checked(form):
    form.get_by_role("button", name="Check").click()
    return form.locator(".feedback").inner_text()


def test_every_kind_is_judged_and_neither_a_bonus_nor_a_proof_is_needed(visit, own):
    page = visit("mixed/1", own)
    number, proof, single, several, word, _ = page.locator("form").all()
    rules = families_in(own.read_text("utf-8"))["mixed"]["variants"][0]["parts"][0]
    number.locator("input").fill(f"{rules['blanks'][0]['answer']:.4g} minutes")
    assert checked(number) == "That is right."
    proof.get_by_role("button", name="Show the solution").click()
    assert page.get_by_text("Variances add.", exact=True).is_visible()
    single.get_by_role("radio", name="A wrong plot").check()
    assert "A plot is no mean." in checked(single)
    single.get_by_label("def mean").check()
    assert checked(single) == "That is right."
    word.locator("input").fill("best frist")
    assert "Check the spelling" in checked(word)
    several.get_by_label("Welch").check()
    assert checked(several) == "That is not right yet."
    several.get_by_label("Fisher").check()
    checked(several)
    word.locator("input").fill("Best first")
    checked(word)
    page.reload()
    assert page.locator(".state").inner_text().startswith("Solved. Any bonus")
    tallies = visit("", own).locator(".tally").all_inner_texts()
    assert {"1 of 2 solved", "For you to judge"} <= {*tallies}


def test_pictures_code_and_tables_fit_a_phone_and_markup_stays_text(visit, own):
    page = visit("mixed/1", own)
    page.evaluate(UNFOLD)
    page.locator(".picture").evaluate_all("all => Promise.all(all.map((each) => each.decode()))")
    wide, narrow = (each.bounding_box()["width"] for each in page.locator(".picture").all())
    assert wide == pytest.approx(3 * narrow, rel=0.02)
    assert page.get_by_text("<script>alert(1)</script>").is_visible()
    assert (page.evaluate(OVERFLOWING), page.evaluate("document.body.scrollWidth")) == ([], 360)


def test_a_concept_is_explained_and_no_error_is_said_to_follow_from_another(visit, own):
    page = visit("bias-and-variance/2", own)
    parts = families_in(own.read_text("utf-8"))["bias-and-variance"]["variants"][1]["parts"]
    for form, part in zip(page.locator("form").all(), parts, strict=True):
        form.get_by_label("false" if part["blanks"][0]["answer"] else "true", exact=True).check()
        verdict, *reasons = filter(None, checked(form).split("\n"))
        assert (verdict, bool(reasons)) == ("That is not right yet.", True)
        assert "earlier answer" not in "".join(reasons)
