"""An exercise's data file, from the page to a right answer."""

import pandas as pd

from practice.browser.test_own_questions import checked
from practice.pages import make_page


def test_a_student_downloads_the_file_and_answers_from_it(visit, tmp_path):
    make_page(tmp_path / "page.html", "--families data-cuped --variants 1 --seed 1")
    page = visit("data-cuped/1", tmp_path / "page.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename in page.locator(".statement .prose").first.inner_text()
    table, form = pd.read_csv(download.value.path()), page.locator("form").nth(1)
    form.locator("input").fill(f"{table.before.cov(table.during) / table.during.var():.4f}")
    assert "by the variance of" in checked(form)
    form.locator("input").fill(f"{table.before.cov(table.during) / table.before.var():.4f}")
    assert checked(form).startswith("That is right.")
