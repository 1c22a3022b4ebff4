"""Which question files and pools go on a page, and what the instructor is told of them."""

from pathlib import Path

import pytest

from helpers.online_questions import write_questions
from mlgen.families.practice_share import is_for_practice
from mlgen.questions.own.family import question_family
from practice.pages import families_in, invoke


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_questions(tmp_path / "own")


def page(options):
    result = invoke(f"practice {options} --variants 2 --seed 1 --out page.html")
    assert result.exit_code == 0, result.output
    return families_in(Path("page.html").read_text("utf-8")), " ".join(result.output.split())


def test_what_a_paper_would_share_with_the_page_is_named():
    held, output = page("--questions own --questions own/few.md --pools bias-and-variance")
    assert [len(held[name]["variants"]) for name in ("proof", "few", "mixed")] == [1, 2, 2]
    assert len(held) == 9
    named = ("own/proof.md", "own/few.md", "own/mixed.md (b, c, d, e, f)", "bias-and-variance")
    assert all(each in output for each in named)
    assert "many.md" not in output
    assert len(held["mixed"]["pictures"]) == 1


def test_a_random_question_draws_from_the_practice_share():
    family = question_family("many.md", Path("own/many.md").read_text())
    for variant in page("--questions own/many.md")[0]["many"]["variants"]:
        k = variant["parts"][0]["blanks"][0]["answer"] // 2
        assert is_for_practice(family, family.read_givens({"k": k}))


def test_avoid_leaves_out_what_the_assignment_asks_though_it_was_mended_or_renamed():
    Path("own/exam.toml").write_text(
        '[[exercise]]\nfile = ["proof.md", "speed.md", "few.md", "many.md"]\n'
        '[[exercise]]\nconcepts = 1\npools = ["bias-and-variance"]\n'
    )
    assert invoke("exam own/exam.toml --out exam").exit_code == 0
    Path("own/proof.md").write_text("Prove that the mean minimises the sum of squares.\n")
    Path("own/speed.md").rename("own/pace.md")
    held, output = page("--questions own --pools bias-and-variance --avoid exam")
    assert held.keys() == {"many", "mixed", "one", "search", "ticks"}
    assert "same answers: bias-and-variance, own/few.md, own/pace.md, own/proof.md." in output
    result = invoke("practice --questions own/pace.md --avoid exam --out none.html")
    assert result.exit_code
    assert not Path("none.html").exists()


def test_files_of_one_name_and_a_familys_concepts_go_beside_it():
    Path("own/more").mkdir()
    Path("own/more/proof.md").write_text("Prove more.\n")
    held, _ = page(
        "--families adaboost-round --concepts --questions own/proof.md --questions own/more"
    )
    assert {"adaboost-round", "bagging-and-boosting", "proof", "proof-2"} <= held.keys()
    assert "bias-and-variance" not in held


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("--questions own/plot.png", "not a question file"),
        ("--questions .", "nor a folder with .md files"),
        ("--pools bias-and-varience", "Did you mean 'bias-and-variance'"),
    ],
)
def test_bad_input_gets_its_fix(options, advice):
    result = invoke(f"practice {options}")
    assert result.exit_code
    assert advice in result.output
