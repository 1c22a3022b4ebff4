"""No output replaces a file that is not an earlier output of the same kind."""

import os
import shutil
import zipfile
from pathlib import Path

import pikepdf
import pytest
from click.testing import CliRunner

from mlgen.cli import main
from mlgen.support.errors import MlgenError
from mlgen.support.outputs import CATALOGUE, MOODLE_BANK, PREVIEW, Output

STOCK = "--families cuped --variants 1 --out"
COMMANDS = {
    "catalogue.pdf": "catalogue --families cuped --out",
    "preview.pdf": "show cuped --pdf",
    "page.html": f"practice {STOCK}",
    "bank.xml": f"export moodle {STOCK}",
    "quiz.zip": f"export canvas {STOCK}",
    "exam.toml": "init",
}


def run(command, *paths):
    return CliRunner().invoke(main, [*command.split(), *map(str, paths)], catch_exceptions=False)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """One of each output, an exam with a catalogue's title, and files of the user's own."""
    folder = tmp_path_factory.mktemp("made")
    for name, command in COMMANDS.items():
        assert run(command, folder / name).exit_code == 0
    title = "Catalogue of exercise families"
    assert run("exam --families cuped --title", title, "--out", folder / "exam").exit_code == 0
    shutil.copytree(folder / "exam", folder, dirs_exist_ok=True)
    (folder / "roster.csv").write_text("id,name\n1,Ada\n")
    (folder / "index.html").write_text("<!DOCTYPE html><p>Made with mlgen")
    (folder / "own.xml").write_text('<?xml version="1.0"?>\n<quiz>\n<!-- question: 0 -->\n</quiz>')
    shutil.copy(folder / "quiz.zip", folder / "own.zip")
    with zipfile.ZipFile(folder / "own.zip", "a") as archive:
        archive.writestr("notes.txt", "mine")
    with pikepdf.open(folder / "preview.pdf") as pdf:
        pdf.save(folder / "locked.pdf", encryption=pikepdf.Encryption(owner="own", user="secret"))
        pdf.docinfo["/Producer"] = "A PDF editor"
        pdf.save(folder / "annotated.pdf")
    return folder


@pytest.mark.parametrize("name", COMMANDS)
def test_every_other_file_is_refused_before_any_drawing(made, tmp_path, monkeypatch, name):
    monkeypatch.setattr("mlgen.families.variant._drawn", lambda *_: pytest.fail("drew"))
    others = [each for each in made.glob("*.*") if each.is_file() and each.name != name]
    assert {"manifest.json", "exam.pdf", "key.pdf"} < {each.name for each in others}
    for other in filter(os.path.getsize, others):
        target = shutil.copy(other, tmp_path / name)
        result = run(COMMANDS[name], target)
        assert result.exit_code == 1, other.name
        assert "Move it away, or use another name" in result.output
        assert target.read_bytes() == other.read_bytes()


@pytest.mark.parametrize("name", list(COMMANDS)[:-1])
def test_an_earlier_output_is_replaced_even_through_a_link(made, tmp_path, name):
    target, link = shutil.copy(made / name, tmp_path / f"real-{name}"), tmp_path / name
    link.symlink_to(target)
    assert run(COMMANDS[name].replace("cuped", "bayes-rule"), link).exit_code == 0
    assert link.is_symlink()
    assert target.read_bytes() != (made / name).read_bytes()


def test_solve_keeps_the_file_that_it_reads(tmp_path):
    given = tmp_path / "given.json"
    given.write_text('{"matrix": [[2, -9], [7, -6]]}')
    assert "exists already" in run("solve svd-low-rank --given", given, "--pdf", given).output
    assert given.read_text().startswith('{"matrix"')


def test_outputs_from_before_the_marks_are_known_by_their_layout(made, tmp_path):
    old = tmp_path / "old"
    for name, kind, other in (("catalogue", CATALOGUE, PREVIEW), ("preview", PREVIEW, CATALOGUE)):
        with pikepdf.open(made / f"{name}.pdf") as pdf:
            del pdf.docinfo["/Creator"]
            pdf.save(old)
        assert kind.recognises(old)
        assert not other.recognises(old)
    declaration, _mark, *rest = (made / "bank.xml").read_bytes().splitlines(keepends=True)
    old.write_bytes(b"".join([declaration, *rest]))
    assert MOODLE_BANK.recognises(old)


def test_folders_links_and_empty_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text("Ada")
    Path("empty").touch()
    for link, target in {"to-roster": "roster.csv", "loop": "loop", "ahead": "later"}.items():
        Path(link).symlink_to(target)
    refusals = {
        ".": "is a folder",
        "loop": "special file",
        "to-roster": "exists already",
        "roster.csv/deep/file": "roster.csv is not a folder",
    }
    for path, message in refusals.items():
        with pytest.raises(MlgenError, match=message):
            Output(Path(path), CATALOGUE)
    for path, written in {"empty": "empty", "ahead": "later", "new/file": "new/file"}.items():
        Output(Path(path), CATALOGUE).write(b"new")
        assert Path(written).read_bytes() == b"new"


def test_a_file_that_appears_during_the_work_is_kept(tmp_path):
    output = Output(path := tmp_path / "late.pdf", CATALOGUE)
    path.write_text("mine")
    with pytest.raises(MlgenError, match="exists already"):
        output.write(b"new")
    assert path.read_text() == "mine"


@pytest.mark.parametrize("name", ["stats/my-test", "stats/cuped --reword"])
def test_new_keeps_an_edited_wording(tmp_path, name):
    assert run(f"new {name} --bank", tmp_path).exit_code == 0
    (wording,) = tmp_path.rglob("en.md")
    wording.write_text("# Mine")
    assert "exists already" in run(f"new {name} --bank", tmp_path).output
    assert wording.read_text() == "# Mine"
