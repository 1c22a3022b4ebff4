"""The page as a student uses it."""

from helpers.toy_bank import write_bank
from mlgen.languages import load_language, phrasebook
from mlgen.model.acceptance import flat
from practice.pages import families_in, make_page

NO_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Denied", "SecurityError"); },
})"""


def parts_of(held, family, variant=0):
    return held[family]["variants"][variant]["parts"]


def enter(page, number, blanks, answers=None):
    """Fills a part's form, rightly unless told otherwise, and returns what the page says."""
    form = page.locator("form").nth(number)
    for index, blank in enumerate(blanks):
        inputs = form.locator(".blank").nth(index).locator("input")
        answer = answers[index] if answers else blank["answer"]
        if blank["kind"] == "choice":
            inputs.nth(blank["options"].index(answer)).press("Space")
        else:
            for box, cell in enumerate(flat(answer)):
                inputs.nth(box).fill(str(cell))
    inputs.first.press("Enter")
    return form.locator(".feedback").inner_text()


def solve(page, parts):
    for number, part in enumerate(parts):
        assert enter(page, number, part["blanks"]) == "That is right."


def tally(page, family):
    return page.locator(f"[data-family={family}]:visible .tally").inner_text()


def test_every_kind_of_blank_can_be_answered(visit, held):
    kinds = set()
    for family in ("rank-nullspace", "svd-low-rank"):
        page = visit(family)
        solve(page, parts_of(held, family))
        assert page.locator(".state").inner_text() == "Solved. Every part is right."
        kinds |= {blank["kind"] for part in parts_of(held, family) for blank in part["blanks"]}
        visit()
    assert kinds == {"number", "count", "choice", "vector", "matrix", "direction"}


def test_a_slip_is_explained_and_unreadable_text_is_not_called_wrong(visit, held):
    page, (error, vote, *_) = visit("adaboost-round"), parts_of(held, "adaboost-round")
    alpha = vote["blanks"][0]["answer"]
    assert "You left out the factor" in enter(page, 1, vote["blanks"], [f"{2 * alpha:.3g}"])
    assert enter(page, 1, vote["blanks"], [77.7]) == "That is not right yet."
    assert "cannot be judged" in enter(page, 0, error["blanks"], ["0.1+0.1"])
    assert page.locator(".verdict").first.inner_text() == "Unclear"
    assert "mend the earlier answer first" in enter(page, 1, vote["blanks"], [77.7])

    page.locator("input").first.fill("0")
    assert page.locator(".feedback").first.inner_text() == ""
    assert page.locator(".verdict").first.inner_text() == ""


def test_by_keyboard_a_table_fills_row_by_row_and_empties_again(visit, held):
    page, keys = visit(), parts_of(held, "kaplan-meier")[0]["blanks"]
    page.locator("[data-family=kaplan-meier]").press("Enter")
    page.locator("#exercise h1:focus").wait_for()
    page.keyboard.press("Tab")
    assert page.locator(":focus").inner_text() == "Formulas"
    for blank in keys:
        page.keyboard.press("Tab")
        page.keyboard.type(str(blank["answer"]))
    for key in ("Enter", "Tab", "Tab", "Enter", "Tab", "Tab"):
        page.keyboard.press(key)
    part = page.locator(".stepper").first
    assert part.locator(".feedback").inner_text() == "That is right."

    rows, answer = part.locator("td:first-child:visible"), part.locator(".result")
    for filled, blank in enumerate(keys):
        assert rows.count() == filled
        page.keyboard.press("Enter")
        assert f"At risk {blank['answer']} " in part.locator(".announced").text_content()
    assert not answer.is_visible()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert answer.is_visible()
    assert part.locator(".place").inner_text() == f"Step {len(keys) + 2} of {len(keys) + 2}"
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    assert (rows.count(), answer.is_visible()) == (len(keys) - 1, False)


def test_adaboosts_weights_are_drawn_before_and_then_after(visit):
    ending = visit("adaboost-round").locator(".stepper").last
    ending.locator(".toggle").click()
    frames = []
    while ending.locator(".next").is_enabled():
        ending.locator(".next").press("Enter")
        frames.append(ending.locator(".figure svg:visible").count())
    assert list(dict.fromkeys(frames))[-2:] == [1, 2]
    before, after = ending.locator(".figure svg").all()
    assert after.locator("path").count() == before.locator("path").count() + 1


def test_progress_outlasts_a_reload_and_can_be_cleared(visit, held):
    page = visit("adaboost-round")
    solve(page, parts_of(held, "adaboost-round"))
    first = page.locator(".statement").inner_text()
    page.locator(".another").last.click()
    page.get_by_text("Variant 2 of 3").wait_for()
    assert page.locator(".statement").inner_text() != first
    page.locator(".toggle").first.click()
    solve(page, parts_of(held, "adaboost-round", 1))

    page.reload()
    page.get_by_text("Solved, with help").wait_for()
    assert page.locator(".place").first.inner_text().startswith("Step 1 of")
    page.get_by_text("All exercises").click()
    assert tally(page, "adaboost-round") == "2 of 3 solved, 1 with help"
    assert page.locator(":focus").get_attribute("href") == "#adaboost-round/3"

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Clear my progress").click()
    page.reload()
    assert tally(page, "adaboost-round") == "0 of 3 solved"


def test_without_storage_progress_lasts_for_the_visit(browser, site, held):
    with browser.new_context() as context:
        context.add_init_script(NO_STORAGE)
        page = context.new_page()
        page.goto(f"{site.as_uri()}#adaboost-round")
        solve(page, parts_of(held, "adaboost-round"))
        assert page.get_by_text("will not save your progress").is_visible()
        page.get_by_text("All exercises").press("Enter")
        assert tally(page, "adaboost-round") == "1 of 3 solved"


def test_damaged_storage_and_strange_addresses_do_no_harm(visit):
    page = visit()
    keys = page.locator("[data-family=kaplan-meier]").get_attribute("data-keys").split()
    junk = dict(zip(keys, ["{", "7", '{"parts": [3, null], "steps": [999]}'], strict=True))
    store = "junk => { for (const key in junk) localStorage[`mlgen-practice:${key}`] = junk[key] }"
    page.evaluate(store, junk)
    for address, number in (("3", 3), ("99", 1), ("2", 2), ("%", 1)):
        visit(f"kaplan-meier/{address}").get_by_text(f"Variant {number} of 3").wait_for()
    page.evaluate("location.hash = 'no-such-family/1'")
    assert tally(page, "kaplan-meier") == "0 of 3 solved"


def test_a_bengali_page_speaks_and_reads_bengali(visit, tmp_path):
    path = tmp_path / "bn.html"
    html = make_page(path, "--families cohen-kappa --variants 2 --seed 1 --lang bn")
    page, blanks = (
        visit("cohen-kappa", path),
        parts_of(families_in(html), "cohen-kappa")[0]["blanks"],
    )
    typed = [load_language("bn").digits(f"{blank['answer']:.4f}") for blank in blanks]
    assert enter(page, 0, blanks, typed) == phrasebook("practice", "bn")["outcome_right"]
    assert "(ক)" in page.locator("#part-a").inner_text()
    assert "১ / ২" in page.locator(".variant").inner_text()
    loaded = "[...document.fonts].filter((f) => f.status === 'loaded').map((f) => f.family)"
    assert "mlgen-bengali" in page.evaluate(loaded)


def test_an_instructors_text_stays_text(visit, tmp_path):
    markup = "</script><img src=x> & <b>co"
    bank, path = write_bank(tmp_path / "bank", {"toy/nails": {"verb": markup}}), tmp_path / "a.html"
    make_page(path, f"--bank {bank} --families nails --variants 1 --title '{markup}'")
    assert visit(path=path).locator("h1").inner_text() == markup
    assert markup in visit("nails", path).locator(".statement").inner_text()
