import re
from pathlib import Path

import pytest
from generate import family_list

import mlgen

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_family_list_is_current():
    assert (ROOT / "docs" / "family-list.md").read_text("utf-8") == family_list(), "run nox -s docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8"))
    assert [each for each in targets if not (page.parent / each).exists()] == []


def test_the_api_page_names_all_that_is_public_and_its_example_runs(tmp_path, monkeypatch, capsys):
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [name for name in mlgen.__all__ if f"`{name}" not in text] == []
    assert all(getattr(mlgen, name) for name in mlgen.__all__)
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", text, re.DOTALL)[1], {})
    assert "0.489795918" in capsys.readouterr().out
    assert (tmp_path / "midterm" / "key.pdf").exists()
