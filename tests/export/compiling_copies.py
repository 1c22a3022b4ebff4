"""`nox -s latex` runs these. They need XeLaTeX and minutes, so the suite does not collect them."""

import re
import subprocess
import tomllib
from pathlib import Path

import pypdfium2
import pytest

from helpers.command_line import homework, run, text
from helpers.copies import AWKWARD, Word, build_mixed_exam
from mlgen.export.copies.formulas import portable
from mlgen.export.copies.pandoc import COPIES
from mlgen.families.bank import open_bank

pytestmark = pytest.mark.usefixtures("blank_pages")
FAMILIES = sorted(each.id for each in open_bank())


def compiled(file):
    """The PDF's text. No letter may be missing, and nothing may reach the edge of the page."""
    command = ["xelatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    done = subprocess.run([*command, file.name], cwd=file.parent, capture_output=True, check=False)
    log = file.with_suffix(".log").read_text("utf-8", "replace")
    assert done.returncode == 0, log[-2000:]
    assert re.findall("Missing character.*", log) == []
    assert [*filter(lambda pt: int(pt) > 30, re.findall(r"Overfull .[hv]box \((\d+)", log))] == []
    return text(file.with_suffix(".pdf"))


def printed_copies(folder):
    run(f"export latex {folder} --out tex")
    return [compiled(file) for file in sorted(Path("tex").glob("*/*.tex"))]


def test_every_family():
    run(f"exam --seed 1 --families {','.join(FAMILIES)} --out exam")
    said = run("export word exam --out word") + run("export latex exam --out tex")
    assert "Note" not in said
    for file in Path("word").glob("*/*.docx"):
        assert not re.search(r"\\[a-zA-Z]|\$\S*[_^]", Word(file).text())
        assert len(Word(file).find("//m:oMath")) > 10 * len(FAMILIES)
    assert [f"{len(FAMILIES)}. " in each for each in printed_copies("exam")] == [True, True]


def test_every_exercise_with_a_data_set():
    run("exam --seed 1 --topics data --count 13 --out exam")
    assert "Note" not in run("export word exam --out word")
    assert [each.count("read.csv") for each in printed_copies("exam")] == [13, 0]


def test_every_kind_of_question_and_awkward_text():
    for printed in printed_copies(build_mixed_exam(Path.cwd())):
        assert r"\input{x} 50% & $ <w:p>" in printed
        assert r"\end{verbatim}\input{x}" in printed


@pytest.mark.parametrize("flags", ["--format quick", "--lang bn", "--layout compact"])
def test_other_papers(flags):
    homework(f"--seed 1 --topics stats {flags}", {"1": AWKWARD})
    assert [r"\input{x} 50%" in each for each in printed_copies("hw")] == [True, True]


def test_a_page_never_ends_before_an_exercise_s_first_part():
    run(f"exam --seed 1 --families {','.join(FAMILIES[::8])} --out exam")
    printed_copies("exam")
    for file in Path("tex").glob("*/*.pdf"):
        pages = [each.get_textpage().get_text_range() for each in pypdfium2.PdfDocument(file)]
        headings = [len(re.findall(r"(?m)^\d+\. .* points\s*$", each)) for each in pages]
        assert headings == [len(re.findall(r"\(a\) \[", each)) for each in pages]
        assert sum(headings) == len(FAMILIES[::8])


def test_latex_knows_every_listed_command():
    known = tomllib.loads((COPIES / "formulas.toml").read_text("utf-8"))
    spelled = " ".join(portable(f"\\{name}") for name in known["respelled"])
    names = [*known["commands"].split(), *known["environments"].split()]
    names += re.findall(r"\\([a-zA-Z]+)", spelled)
    run("exam --families cohen-kappa --out exam")
    run("export latex exam --out tex")
    file = Path("tex/papers/exam.tex")
    trials = "".join(f"\\ifdefined\\{name}\\else Unknown {name}. \\fi\n" for name in names)
    file.write_text(file.read_text().replace(r"\end{document}", trials + r"\end{document}"))
    assert re.findall(r"Unknown \w+", compiled(file)) == []
