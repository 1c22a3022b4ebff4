import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mlgen
from generate import family_list
from helpers.classroom import Classroom, write_rows
from helpers.command_line import run
from mlgen import author
from mlgen.checks.pools import pool_faults
from mlgen.families.bank import open_bank
from mlgen.questions.pools import find_pool

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILES = {
    "class.csv": "id,name\n00123,Ada Okafor\n00124,Ben Silva\n",
    "registry.csv": "Roll No,Given,Family\n7,Ada,Okafor\n",
    "my-data.json": '{"durations": [2, 3, 5, 8], "event_observed": [true, false, true, true]}',
}
# What a page takes for granted from an earlier one.
BEFORE = {
    "marking.md": "homework --roster class.csv --families cohen-kappa --name week-1",
    "online.md": "homework --roster class.csv --families adaboost-round --name week-1",
}


def blocks(page, language=r"\w+"):
    return re.findall(rf"```({language})\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def block(name, language):
    return blocks(ROOT / "docs" / name, language)[0][1]


def apply(diff, folder):
    for hunk in diff.split("--- ")[1:]:
        name, *lines = hunk.splitlines(keepends=True)
        path = folder / name.strip()
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        assert path.read_text("utf-8").count(old) == 1
        path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def answer(folder, path):
    write_rows(path, Classroom(folder).everyone()[: 1 if path.stem == "answers" else None])


@pytest.fixture(autouse=True)
def _desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        Path(name).write_text(content)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda page: page.name)
def test_the_commands_of_a_page_run_in_order(page):
    if page.name in BEFORE:
        run(BEFORE[page.name])
    for language, text in blocks(page):
        if language == "diff":
            apply(text, Path("my-bank/stats/my_test"))
        for line in text.splitlines() if language == "sh" else ():
            words = shlex.split(line, comments=True)
            if "my-bank" in words:  # a process reads a bank once, and the page edits it
                subprocess.run([sys.executable, "-m", *words], check=True)
            elif words[0] == "mlgen":
                if "--responses" in words:
                    answer(Path(words[2]), Path(words[words.index("--responses") + 1]))
                run(shlex.join(words[1:]))


def test_the_example_exam_file_and_pool_are_read():
    Path("exam.toml").write_text(block("exams.md", "toml").replace('logo = "logo.png"', ""))
    assert "kaplan-meier" in run("exam exam.toml")
    Path("bank/concepts").mkdir(parents=True)
    Path("bank/concepts/mine.toml").write_text(block("concepts.md", "toml"))
    assert list(pool_faults(find_pool(open_bank([Path("bank")]), "mine"))) == []


def test_the_family_list_is_current():
    assert (ROOT / "docs" / "family-list.md").read_text("utf-8") == family_list(), "run nox -s docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_docs_name_all_that_is_public():
    for module, page in ((mlgen, "api.md"), (author, "family-reference.md")):
        text = (ROOT / "docs" / page).read_text("utf-8")
        assert [name for name in module.__all__ if not re.search(rf"`{name}\b", text)] == []
        assert all(getattr(module, name) is not None for name in module.__all__)


def test_the_api_example_runs(capsys):
    exec(block("api.md", "python"), {})
    assert "0.489795918" in capsys.readouterr().out
    assert Path("midterm/key.pdf").exists()


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ho", ["homework"]),
        ("show kapl", ["kaplan-meier"]),
        ("exam --topics stats,boo", ["stats,boosting"]),
        ("exam --families cuped,coh", ["cuped,cohen-kappa"]),
        ("exam --lang b", ["bn"]),
    ],
)
def test_bash_completes(typed, offered):
    setup = re.search(r"`(eval .*bash_source.*)`", (ROOT / "docs/exams.md").read_text("utf-8"))[1]
    script = f"""PATH={shlex.quote(str(Path(sys.executable).parent))}:$PATH; {setup}
        COMP_WORDS=(mlgen {typed}); COMP_CWORD={len(typed.split())}
        _mlgen_completion mlgen; echo "${{COMPREPLY[@]}}" """
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.split() == offered
