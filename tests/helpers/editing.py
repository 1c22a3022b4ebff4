"""Editing an instructor's files, and reading what became of the papers."""

from pathlib import Path

from helpers.command_line import papers
from mlgen import grade


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content, "utf-8")


def edit(name, *pairs):
    content = Path(name).read_text("utf-8")
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in content
        content = content.replace(old, new)
    write(name, content)


def codes(folder="hw"):
    return [paper["code"] for paper in papers(folder).values()]


def exercises(place=0, folder="hw"):
    return [paper["exercises"][place] for paper in papers(folder).values()]


def options(folder="hw"):
    """Those of each paper's first exercise."""
    blanks = (
        [b for part in each["parts"] for b in part["blanks"]] for each in exercises(0, folder)
    )
    return [[o["text"] for blank in own for o in blank.get("options", [])] for own in blanks]


def marks(answers):
    """The total of student 001."""
    Path("answers.csv").write_text(
        f"id,{','.join(answers)}\n001,{','.join(map(str, answers.values()))}\n"
    )
    found = grade("hw", responses="answers.csv", feedback=False, report=False, trust=True)
    return next(each.points for each in found.students if each.id == "001")
