"""Running mlgen as an instructor does, and reading what it wrote."""

import csv
import json
import re
import shlex
from contextlib import closing
from pathlib import Path

import pikepdf
import pypdfium2
from click.testing import CliRunner

from mlgen.cli import main

CLASS = {"001": "Ada Okafor", "002": "Ben Silva", "003": "Chen Wei"}
_DIGIT_GROUPS = re.compile(r"\b\d{2,3} \d{3}\b")


def invoke(command):
    words = shlex.split(command)
    found = main.commands[words[0]]
    found = found.commands[words[1]] if words[0] in ("collect", "export") else found
    is_parallel = any(option.name == "jobs" for option in found.params)
    jobs = [] if not is_parallel or "--jobs" in words else ["--jobs", "1"]
    return CliRunner().invoke(main, words + jobs, catch_exceptions=False)


def run(command):
    result = invoke(command)
    assert result.exit_code == 0, result.output
    return result.output


def refusal(command):
    result = invoke(command)
    assert result.exit_code != 0, result.output
    return result.output


def write_roster(students=CLASS):
    with Path("class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "name"), *students.items()])


def homework(flags="--families apples,pears", students=CLASS, out="hw", runner=run):
    write_roster(students)
    return runner(f"homework --roster class.csv --out {out} {flags}")


def manifest(folder="hw"):
    return json.loads(Path(folder, "manifest.json").read_bytes())


def papers(folder="hw"):
    return {paper["student"]["id"]: paper for paper in manifest(folder)["papers"]}


def givens(folder="hw"):
    return {
        student: [exercise["given"] for exercise in paper["exercises"]]
        for student, paper in papers(folder).items()
    }


def families(folder):
    return [slot["family"] for slot in manifest(folder)["slots"]]


def points(paper):
    return [[part["points"] for part in exercise["parts"]] for exercise in paper["exercises"]]


def files(folder="hw"):
    """The bytes of each file, but for mlgen's own bookkeeping."""
    found = (path for path in Path(folder).rglob("*") if ".mlgen" not in path.parts)
    return {p.relative_to(folder).as_posix(): p.read_bytes() for p in found if p.is_file()}


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def pages(path):
    with closing(pypdfium2.PdfDocument(Path(path).read_bytes())) as pdf:
        printed = [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]
    return [_DIGIT_GROUPS.sub(lambda found: found[0].replace(" ", ""), page) for page in printed]


def text(path):
    return " ".join(pages(path))


def bookmarks(path):
    """Each top-level title, with the index of its page."""
    with pikepdf.open(path) as pdf, pdf.open_outline() as outline:
        return [(item.title, pikepdf.Page(item.destination[0]).index) for item in outline.root]


def table(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
