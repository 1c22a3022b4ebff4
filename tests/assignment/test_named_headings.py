"""Homework with a name and no title is headed with both."""

import json
from pathlib import Path

import pytest

from helpers.command_line import homework, text
from mlgen.assignment.manifest_file import read_manifest
from mlgen.languages import load_language


@pytest.mark.parametrize(
    ("title", "name", "shown"),
    [
        ("Homework", "week-1", "Homework, week 1"),
        ("Homework", "homework_3", "Homework 3"),
        ("Homework (make-up)", "2027-01-15", "Homework, 2027-01-15 (make-up)"),
        ("Week 1: trees", "week1", "Week 1: trees"),
        ("Week 11", "week-1", "Week 11, week 1"),
    ],
)
def test_a_name_is_added_where_it_says_more(title, name, shown):
    assert load_language("en").heading(title, name) == shown


def test_new_papers_show_the_name_until_they_get_a_title(toys):
    homework("--families apples --name week-1", {"1": "Ada"})
    assert "Homework, week 1" in text(Path("hw/papers/1_Ada.pdf"))
    assert "Homework, week 1: answer key" in text(Path("hw/keys/1_Ada.pdf"))
    assert read_manifest(Path("hw")).header.design.title == "Homework"
    homework("--name week-1 --title Trees --update", {"1": "Ada"})
    assert "week" not in text(Path("hw/papers/1_Ada.pdf"))


def test_older_papers_keep_their_heading(toys, blank_pages):
    Path("week.toml").write_text('name = "week-1"\n[[exercise]]\nfamily = "apples"')
    homework("week.toml", {"1": "Ada"})
    stored = json.loads(Path("hw/manifest.json").read_text())
    del stored["design"]["shown_name"]
    Path("hw/manifest.json").write_text(json.dumps(stored))
    homework("week.toml", {"1": "Ada", "2": "Ben"})
    assert read_manifest(Path("hw")).header.design.shown_name == ""
