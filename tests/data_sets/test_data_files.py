"""A data file goes wherever its paper goes."""

import email
import re
import shutil
import subprocess
import zipfile
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import pikepdf
import pytest

from helpers.command_line import CLASS, files, homework, invoke, papers, run, table, text
from helpers.filling import by_pikepdf
from mlgen.assignment.manifest_file import read_manifest

LAB = "--families data-welch-test"


def data_in(folder):
    return {name: content for name, content in files(folder).items() if "-data/" in name}


def named_by(paper):
    """The file that the paper speaks of, with the text that its answers come from."""
    exercise = paper["exercises"][0]
    return re.search(r"`(\S+\.csv)`", exercise["statement"])[1], exercise["given"]["csv"].encode()


def beside_papers():
    return {
        f"papers/{id}_{paper['student']['name'].replace(' ', '-')}-data/{name}": content
        for id, paper in papers().items()
        for name, content in [named_by(paper)]
        if not paper.get("dropped")
    }


@pytest.mark.usefixtures("blank_pages")
def test_files_follow_the_roster_and_are_made_again_from_the_manifest():
    homework(LAB)
    first = data_in("hw")
    assert first == beside_papers()
    assert len({*first.values()}) == 3
    students = {"001": CLASS["001"], "002": CLASS["002"], "004": "Dia Roy"}
    homework(LAB, students)
    assert data_in("hw") == beside_papers()
    assert len(first.items() & data_in("hw").items()) == 2
    assert not [*Path("hw/papers").glob("003*")]
    homework(f"{LAB} --redraw 1", students)
    assert data_in("hw") == beside_papers()
    assert not {*first.values()} & {*data_in("hw").values()}
    Path("copy").mkdir()
    shutil.copy("hw/manifest.json", "copy")
    homework(LAB, students, out="copy")
    assert data_in("copy") == data_in("hw")


@pytest.mark.usefixtures("blank_pages")
def test_versions_named_copies_make_ups_and_copies_have_theirs():
    Path("class.csv").write_text("id,name,extra_time\n1,Ada Okafor,25%\n2,Ben Silva,\n")
    run(f"exam {LAB} --versions 2 --roster class.csv --duration 30 --out exam")
    found = data_in("exam")
    folders = {name.rpartition("/")[0] for name in found}
    assert folders == {"papers/A-data", "papers/B-data", "named-copies/1_Ada-Okafor-data"}
    assert len({*found.values()}) == 2
    run("export latex exam --out tex")
    assert data_in("tex") == found
    assert "read.csv" in Path("tex/keys/A.tex").read_text("utf-8")
    assert "read.csv" not in Path("tex/papers/A.tex").read_text("utf-8")
    run("makeup exam --students 2")
    (fresh,) = {*data_in("exam").values()} - {*found.values()}
    assert fresh.count(b"\n") > 100


@pytest.mark.usefixtures("blank_pages")
def test_a_file_is_sent_with_its_paper_unless_it_was_changed(monkeypatch):
    monkeypatch.setenv("MLGEN_SENDER", "t@b.edu")
    Path("class.csv").write_text("id,name,email\n1,Ada,a@b.edu\n2,Ben,b@b.edu\n")
    run(f"homework {LAB} --roster class.csv --out hw")
    next(Path("hw/papers/2_Ben-data").iterdir()).write_text("saved by a spreadsheet")
    said = invoke("send email hw --eml mail").output
    assert "their data file is gone or changed" in said
    (saved,) = Path("mail").glob("*.eml")
    body, paper, data = email.message_from_bytes(saved.read_bytes()).get_payload()
    name, content = named_by(papers()["1"])
    assert (data.get_filename(), data.get_payload(decode=True)) == (name, content)
    assert name in body.get_payload(decode=True).decode()
    assert paper.get_filename().endswith(".pdf")


def test_a_fillable_paper_holds_its_file_and_is_marked_with_a_diagnosis():
    homework(f"{LAB} --fillable --seed 1", {"001": CLASS["001"]})
    printed, (name, content) = Path("hw/papers/001_Ada-Okafor.pdf"), named_by(papers()["001"])
    with pikepdf.open(printed) as pdf:
        assert {n: x.get_file().read_bytes() for n, x in pdf.attachments.items()} == {name: content}
    assert name in text(printed)
    assert "ttest_ind" not in text(printed)
    assert "ttest_ind" in text("hw/keys/001_Ada-Okafor.pdf")
    if program := shutil.which("verapdf"):
        command = [program, "--flavour", "ua1", "--format", "text", "--verbose", printed]
        assert subprocess.run(command, capture_output=True, text=True).stdout.startswith("PASS")
    difference, test, *_ = read_manifest(Path("hw")).papers[0].read().exercises[0].parts
    pooled = next(each.answer for each in test.slips if each.name == "pooled")
    answers = {f"1b.{place}": f"{each:.5g}" for place, each in enumerate(pooled, 1)}
    answers["1a"] = f"{difference.answer:.4g}"
    Path("filled.pdf").write_bytes(by_pikepdf(printed.read_bytes(), answers))
    run("grade hw --responses filled.pdf")
    assert "pooled the variances" in text(next(Path("hw/marks/feedback").glob("*.pdf")))
    assert table("hw/marks/review.csv") == []


def test_moodle_and_canvas_carry_each_variants_file():
    run(f"export moodle {LAB} --variants 2 --seed 1 --out bank.xml")
    root = ElementTree.parse("bank.xml")
    asked = root.findall(".//questiontext")
    assert len(root.findall(".//file")) == len(asked) == 2
    for each in asked:
        file = each.find("file")
        assert f'href="@@PLUGINFILE@@/{file.get("name")}"' in each.findtext("text")
        assert b64decode(file.text).count(b"\n") > 100
    run(f"export canvas {LAB} --variants 2 --seed 1 --out quiz.zip")
    with zipfile.ZipFile("quiz.zip") as archive:
        packed = {name for name in archive.namelist() if name.endswith(".csv")}
        listed, questions = (archive.read(name).decode() for name in archive.namelist()[:2])
    assert {*re.findall(r"href=\W*(?:#34;)?([\w/-]+\.csv)", questions)} == packed
    assert [name in listed for name in packed] == [True, True]


@pytest.mark.usefixtures("blank_pages")
def test_an_exam_file_may_change_it_and_the_key_is_recomputed():
    Path("e.toml").write_text('[[exercise]]\nfamily = "data-welch-test"\n')
    homework("e.toml")
    before = data_in("hw")
    Path("e.toml").write_text('[[exercise]]\nfamily = "data-welch-test"\nomit = ["a"]\npoints = 4')
    homework("e.toml --update")
    changed = papers()
    assert [len(each["exercises"][0]["parts"]) for each in changed.values()] == [3, 3, 3]
    run("key hw --recompute")
    assert (papers(), data_in("hw")) == (changed, before)
    homework("e.toml --avoid hw", out="next")
    assert not {*data_in("next").values()} & {*before.values()}
