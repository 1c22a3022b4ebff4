"""mlgen export, as the public contract has it."""

import re
import shutil
import tomllib

import pytest
from click.testing import CliRunner

from export.canvas_reader import read_canvas
from export.moodle_reader import read_moodle
from helpers.toy_bank import write_bank
from mlgen.cli import main
from mlgen.export import items
from mlgen.languages import phrasebook
from mlgen.questions.choice import as_choice
from mlgen.support.errors import FamilyError
from mlgen.support.locations import TEMPLATES


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_bank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_bank(tmp_path / "bank")


def run(command, *more):
    return CliRunner().invoke(main, [*command.split(), *more], catch_exceptions=False)


def exported(folder, system, flags):
    path = folder / ("out.xml" if system == "moodle" else "out.zip")
    result = run(f"export {system} --bank bank --out {path.name} {flags}")
    assert result.exit_code == 0, result.output
    return path.read_bytes(), result


def test_each_family_has_a_category_of_distinct_variants(tmp_path):
    content, _ = exported(tmp_path, "moodle", "--topics fruit --difficulty easy,hard --name Week")
    questions = read_moodle(content)
    assert [question.category[2:] for question in questions[::20]] == [
        ["Week", "Counting apples (apples)"],
        ["Week", "Counting plums (plums)"],
    ]
    assert len({question.fields[0].alternatives[0].text for question in questions[:20]}) == 20


@pytest.mark.parametrize("system", ["moodle", "canvas"])
def test_the_reported_seed_makes_the_same_file_again(tmp_path, system):
    flags = "--families apples --variants 2"
    first, result = exported(tmp_path, system, flags)
    seed = re.search(r"Seed: (\w{32})", result.output)[1]
    assert exported(tmp_path, system, f"{flags} --seed {seed}")[0] == first
    assert exported(tmp_path, system, flags)[0] != first
    assert seed.encode() not in first


def test_formulas_can_be_withheld(tmp_path):
    for choice, is_there in (("given", True), ("none", False)):
        content, _ = exported(tmp_path, "canvas", f"--families apples --formulas {choice}")
        assert ("addition rule" in read_canvas(content).groups[0].items[0].text) == is_there


def test_the_numbers_of_an_assignment_are_avoided(tmp_path):
    assert run("exam --bank bank --families gems --versions 3 --out exam --jobs 1").exit_code == 0
    exported(tmp_path, "moodle", "--families gems --variants 4")
    exported(tmp_path, "moodle", "--families gems --variants 1 --avoid exam")
    result = run("export moodle --bank bank --families gems --variants 2 --avoid exam --out a.xml")
    assert "gems has unused numbers for only 1 of the 2" in result.output


def test_conversions_and_omissions_are_reported_by_name(tmp_path):
    wording = tmp_path / "bank" / "tools" / "nails" / "en.md"
    wording.write_text(wording.read_text().replace("Remember", "Remember " * 2000))
    content, result = exported(tmp_path, "canvas", "--families nails,rank-nullspace --variants 1")
    assert "nails is left out, because its text is longer" in result.stderr
    assert "chosen from four: rank-nullspace (b, c)" in result.stderr
    assert len(read_canvas(content).groups) == 4
    assert (
        "Nothing was written"
        in run("export canvas --bank bank --families nails --out a.zip").output
    )


def test_a_variant_with_no_room_for_options_is_left_out_alone(tmp_path, monkeypatch):
    def failing_for_the_second(exercise, *path):
        if path[-2] == 1:
            raise FamilyError
        return as_choice(exercise, *path)

    monkeypatch.setattr(items, "as_choice", failing_for_the_second)
    flags = "--families apples --variants 3 --groups exercise --seed 1"
    content, result = exported(tmp_path, "canvas", flags)
    assert [len(group.items) for group in read_canvas(content).groups] == [2]
    assert "apples has 2 variants, because" in result.stderr


def test_options_are_the_same_in_every_language(tmp_path):
    flags = "--families cohen-kappa --variants 2 --seed 1 --groups exercise --lang"
    english, bengali = (
        read_canvas(exported(tmp_path, "canvas", f"{flags} {code}")[0]).groups[0].items
        for code in ("en", "bn")
    )
    assert [item.choices for item in english] == [item.choices for item in bengali]
    assert "সার্থক অঙ্ক" in bengali[0].text


def test_words_follow_the_language_of_each_exercise(tmp_path):
    folder = tmp_path / "bank" / "fruit" / "apples"
    shutil.copy(folder / "en.md", folder / "bn.md")
    content, result = exported(tmp_path, "moodle", "--families apples,pears --variants 1 --lang bn")
    apples, pears = (question.text for question in read_moodle(content))
    assert all(each in apples for each in ('lang="bn"', "(ক)", "(মোট নম্বরের ১৪%)", "শুধু সংখ্যাটি"))
    assert all(each in pears for each in ('lang="en"', "(a)", "(14% of the mark)"))
    assert "pears" in result.stderr


@pytest.mark.parametrize(
    "path", sorted((TEMPLATES / "export").glob("*.toml")), ids=lambda p: p.stem
)
def test_a_translation_keeps_the_names_in_braces(path):
    english = phrasebook("export", "en")
    for key, sentence in tomllib.loads(path.read_text("utf-8")).items():
        assert set(re.findall(r"\{\w+\}", sentence)) == set(re.findall(r"\{\w+\}", english[key]))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("moodle --out a.xml", "--topics or --families"),
        ("moodle --topics svm", "Missing option '--out'"),
        ("moodle --topics svn --out a.xml", "Did you mean 'svm'"),
        ("moodle --topics svm --out a.zip", "End --out in .xml"),
        ("canvas --topics svm --out a.xml", "End --out in .zip"),
        ("canvas --topics svm --difficulty eazy --out a.zip", "Did you mean 'easy'"),
        ("canvas --topics all --variants 500 --out a.zip", "at most 5,000"),
        ("canvas --topics svm --variants 0 --out a.zip", "--variants"),
        ("canvas --topics svm --lang xx --out a.zip", "no language 'xx'"),
        ("moodle --topics svm --name a\x07b --out a.xml", "not text"),
        (f"moodle --topics svm --name {'a' * 101} --out a.xml", "1 to 100 characters"),
        ("moodle --topics svm --avoid bank --out a.xml", "manifest.json"),
    ],
)
def test_bad_input_gets_one_message_and_no_file(tmp_path, command, message):
    result = run(f"export {command}")
    assert result.exit_code != 0
    assert message in result.output
    assert not list(tmp_path.glob("a.*"))
