"""The command: what it writes, what it says, and what it refuses."""

from pathlib import Path

import pytest

from helpers.command_line import papers, refusal, run
from helpers.exports import imported, item, moodle, png, quiz, reason, zipped
from mlgen.importing import exports, importer, reading_back

BANK = "::One::Is it? {T}\n\n::Two::Which? {=a ~%50%b}\n\n::Three::Which? {=a =b ~c}\n"


def files():
    return sorted(each.as_posix() for each in Path().rglob("*") if each.is_file())


@pytest.mark.usefixtures("blank_pages")
def test_the_report_names_all_and_its_example_builds():
    Path("bank.txt").write_text(BANK)
    report = run("import bank.txt --out mine")
    assert "bank.txt, question 3 (Three): students tick one option" in report
    assert "two.md: partial credit of 50% for 'b'" in report
    assert "Carried over 2 of 3 questions" in report
    Path("quiz.toml").write_text(report[report.index("[[exercise]]") :])
    run("exam quiz.toml --out built")
    exercises = papers("built")["A"]["exercises"]
    assert [each["family"] for each in exercises] == ["mine/bank/one.md", "mine/bank/two.md"]


def test_nothing_is_overwritten_or_written_twice():
    one, _, _ = imported(BANK)
    one.path.write_text("Edited")
    again, two, _ = imported(BANK)
    assert (one.path.read_text(), again.path.name, again.beside) == ("Edited", "one-2.md", one.path)
    assert (two.is_old, two.path.name) == (True, "two.md")
    assert "(2 there already)" in run("import bank")


def test_names_cannot_leave_the_folder():
    imported("$CATEGORY: ../..\\x/CON\n\n::../../README::Is it? {T}\n\n::../../README::Is it? {F}")
    folder = "questions/questions/x/con-1"
    assert files() == ["bank", f"{folder}/readme-1.md", f"{folder}/readme-2.md"]


def test_a_name_cannot_end_its_comment():
    (result,) = imported("::a --> SECRET::Is it? {T}")
    assert result.path.read_text("utf-8").count("-->") == 1


def test_a_picture_is_never_read_from_outside_the_export():
    Path("a.png").write_bytes(png())
    export = quiz(item("essay", f'<img src="../a.png"><img src="{Path("a.png").resolve()}">'))
    (result,) = imported(zipped({"../../q.xml": export}))
    assert (result.is_set_aside, len(result.lost)) == (True, 2)
    assert files() == ["a.png", "bank", "questions/week-1/_q.md"]


def test_a_file_whose_key_differs_is_not_kept(monkeypatch):
    write = reading_back.question_file

    def miswritten(question):
        file = write(question)
        return file._replace(text=file.text.replace("[x] a", "[ ] a").replace("[ ] b", "[x] b"))

    monkeypatch.setattr(reading_back, "question_file", miswritten)
    assert "key would not be the same" in reason("Which? {=a ~b}")


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "no questions"),
        (b"id,name\n1,Ada\n", "no questions"),
        (b"<?xml version='1.0'?><html/>", "no questions"),
        (b"<quiz><question>", "not sound XML"),
        ("Größe? {T}".encode("cp1252"), "UTF-8"),
        (b'<!DOCTYPE quiz [<!ENTITY a SYSTEM "good">]><quiz>&a;</quiz>', "entities"),
        (b'<!DOCTYPE quiz [<!ENTITY a "b">]><quiz type="&a;"/>', "entities"),
        (zipped({"a.txt": "b"}), "no questions"),
        (zipped({"a.xml": quiz()})[:-30], "damaged"),
        (zipped({"a.xml": " " * 6000}), "unpacks to over"),
        (zipped({f"{number}.txt": "" for number in range(4)}), "holds over 3 files"),
        (b"Is it? {T}\n\n" * 4, "over 3 questions"),
        (b" " * 2001, "over the limit"),
    ],
    ids=range(13),
)
def test_a_bad_file_is_refused_before_anything_is_written(content, why, monkeypatch):
    for name, most in (("BYTES", 2000), ("UNPACKED_BYTES", 5000), ("MEMBERS", 3)):
        monkeypatch.setattr(exports, f"_MOST_{name}", most)
    monkeypatch.setattr(importer, "_MOST_QUESTIONS", 3)
    Path("good").write_text("Is it? {T}")
    Path("bad").write_bytes(content)
    assert why in refusal("import good bad")
    assert files() == ["bad", "good"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_xml_in_any_encoding(encoding):
    (result,) = imported(moodle("essay", "Größe?").encode(encoding))
    assert "Größe?" in result.path.read_text("utf-8")
