"""The page on a phone, and to a screen reader."""

import pytest

from practice.pages import families_in, make_page

OPEN_EVERYTHING = """() => {
  for (const input of document.querySelectorAll("[type=text]")) input.value = "0.777";
  document.querySelector("[type=text]").value = "?";
  for (const details of document.querySelectorAll("details")) details.open = true;
  for (const button of document.querySelectorAll(".check, .toggle, .all")) button.click();
  // A statistical table's rows are all alike, and axe takes seconds over them.
  for (const row of document.querySelectorAll(".lookup tr:nth-child(n + 4)")) row.remove();
  Fitting.fit(document.body);
}"""
# Several times quicker than pressing the buttons.
UNFOLD = """() => {
  for (const each of document.querySelectorAll(".working, .slips")) each.hidden = false;
  for (const step of document.querySelectorAll(".ahead")) step.classList.remove("ahead");
  for (const details of document.querySelectorAll("details")) details.open = true;
  Fitting.fit(document.body);
}"""
# Whatever pokes out of its card, other than inside a box that scrolls.
OVERFLOWING = """() => [...document.querySelectorAll("main :is(svg, table, input, button, label)")]
  .filter((each) => !each.closest(".wide:not(.statement)"))
  .filter((each) => each.getBoundingClientRect().right > innerWidth - 8)
  .map((each) => each.parentNode.textContent)"""
INSPECT = f"""async (family) => {{
  const view = document.getElementById("exercise");
  location.hash = family;
  await new Promise((shown) => new MutationObserver(shown).observe(view, {{ childList: true }}));
  ({UNFOLD})();
  const found = [({OVERFLOWING})(), document.documentElement.scrollWidth];
  view.hidden = true; // or it would be painted
  return found;
}}"""


def test_every_family_fits_a_phone(visit, tmp_path):
    path = tmp_path / "all.html"
    families = families_in(make_page(path, "--topics all --variants 1 --seed 1"))
    page, faults = visit(path=path), {}
    for family in families:
        faults[family], width = page.evaluate(INSPECT, family)
        assert width == 360, family
    assert len(faults) > 60
    assert {family: found for family, found in faults.items() if found} == {}


def test_a_wide_table_is_cut_on_a_phone_and_whole_on_a_desktop(visit):
    page = visit("kaplan-meier")
    tables = page.locator(".statement .givens table")
    assert tables.count() > 1
    cut = page.locator(".givens td:not(:first-child)").all_text_contents()
    page.set_viewport_size({"width": 1280, "height": 800})
    tables.nth(1).wait_for(state="detached")
    assert sorted(page.locator(".givens td:not(:first-child)").all_text_contents()) == sorted(cut)


def test_formulas_and_boxes_are_spoken(visit):
    page = visit("svd-low-rank")
    assert "matrix 2 by 2: row 1:" in page.locator(".statement").aria_snapshot()
    box = page.get_by_role("textbox", name="Part (b) A sub 1 equals row 2, column 1", exact=True)
    assert box.count() == 1


@pytest.mark.parametrize(
    ("address", "scheme", "width"),
    [
        ("", "light", 360),
        ("kaplan-meier", "light", 360),
        ("rank-nullspace", "dark", 360),
        ("mcnemar-test", "light", 1280),
    ],
)
def test_axe_finds_nothing_serious(visit, address, scheme, width):
    page = visit(address)
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 740})
    if address:
        page.evaluate(OPEN_EVERYTHING)
    from axe_playwright_python.sync_playwright import Axe

    found = Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] != "minor"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
