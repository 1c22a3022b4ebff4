"""All the papers of an assignment have the same pages, and keep them."""

import json
from pathlib import Path

import pytest

from helpers.command_line import CLASS, files, homework, manifest, pages, papers, refusal, run

LONG_NAME = " ".join(["Wolfeschlegelsteinhausen"] * 5)
LATE = {**CLASS, "004": LONG_NAME}


@pytest.fixture(autouse=True)
def _only_papers(toys, monkeypatch):
    for name in ("key_pdf", "marking_sheet_pdf"):
        monkeypatch.setattr(f"mlgen.assignment.printing.{name}", lambda *_: b"")
    monkeypatch.setattr("mlgen.assignment.staging.merge", lambda job: job.to.touch())


def exam_file(settings, name_points=10):
    Path("names.css").write_text(f".identity b {{ font-size: {name_points}pt }}")
    Path("x.toml").write_text(f'families = "apples,pears"\ncss = "names.css"\n{settings}')


def printed():
    return {name: pdf for name, pdf in files().items() if name.startswith("papers/")}


def exercises_by_page():
    found = (pages(Path("hw", name)) for name in printed())
    return {tuple(("1. " in page, "2. " in page) for page in each) for each in found}


def test_a_late_paper_that_is_too_long_is_named_until_all_are_planned_again():
    exam_file('layout = "compact"', name_points=44)
    homework("x.toml", {"001": "Ada"})
    before, late = printed(), {"001": "Ada", "004": LONG_NAME}
    assert "The paper of 004 is too long" in homework("x.toml", late)
    assert before.items() <= printed().items()
    assert len(exercises_by_page()) == 2
    assert "Print them all again" in homework("x.toml --update", late)
    assert len(exercises_by_page()) == 1
    assert "Note" not in homework("x.toml", late)


def test_a_paper_that_was_not_measured_changes_a_new_plan_in_silence(monkeypatch):
    monkeypatch.setattr("mlgen.assignment.page_plans.longest_papers", lambda each: each[:1])
    exam_file('layout = "compact"', name_points=44)
    output = homework("x.toml", {"001": "Ada", "004": LONG_NAME})
    assert "Note" not in output
    assert "2 rendered" in output
    assert len(exercises_by_page()) == 1


def test_fixed_boxes_allow_for_a_long_name_and_are_named_where_they_cannot():
    exam_file('layout = "fixed"', name_points=30)
    assert "Note" not in homework("x.toml", {"001": "Ada", "002": "Benedict Silva " * 3})
    output = homework("x.toml", {"001": "Ada", "002": "Ben", "004": LONG_NAME})
    assert "The box of 1a" in output
    assert "another place or size on the paper of 004." in output


def test_a_change_of_layout_keeps_numbers_and_codes():
    homework(students={"001": "Ada"})
    before = papers()
    homework("--pages 2", {"001": "Ada"})
    assert len(pages("hw/papers/001_Ada.pdf")) == 2
    homework("--layout compact --pages 0", {"001": "Ada"})
    assert "answer booklet" in pages("hw/papers/001_Ada.pdf")[0]
    assert papers() == before


def test_too_few_pages_are_refused_with_the_least_and_leave_nothing():
    command = "exam --families apples,pears --count 8 --seed 1 --out e --pages"
    least = int(refusal(f"{command} 1").split("the least is ")[1].split(".")[0])
    assert not Path("e").exists()
    assert f"the least is {least}" in refusal(f"{command} {least - 1}")
    run(f"{command} {least}")
    assert len(pages("e/exam.pdf")) == least


@pytest.mark.usefixtures("blank_pages")
def test_papers_from_before_layouts_keep_flowing_until_one_is_asked_for():
    Path("x.toml").write_text('families = "apples,pears"')
    homework("x.toml")
    stored = manifest()
    del stored["design"]["layout"], stored["page_plans"]
    Path("hw/manifest.json").write_text(json.dumps(stored))
    for flags in ("x.toml", "--update"):
        homework(flags, LATE)
        assert "layout" not in manifest()["design"]
        assert not manifest()["page_plans"]
    homework("--pages 3", LATE)
    assert manifest()["design"]["layout"] == "fitted"


def test_a_template_without_exercises_flows_and_says_so():
    Path("own").mkdir()
    Path("own/paper.html").write_text("<p>See the board.</p>")
    assert "pages end wherever they are full" in run("exam --families apples --templates own")
