"""Editable copies, as files. compiling_copies.py compiles them, which takes too long for here."""

import os
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace

from helpers.command_line import homework, names_in, refusal, run
from helpers.copies import AWKWARD, NAMESPACES, Word, build_mixed_exam, source
from mlgen.assignment.manifest_file import read_manifest
from mlgen.export.copies.documents import paper_copy
from mlgen.export.copies.formulas import portable, with_lone_brackets_as_text
from mlgen.export.copies.pandoc import find_pandoc
from mlgen.questions.views import paper_view
from mlgen.render.ranges import accepted_range
from mlgen.support.errors import MlgenError
from mlgen.support.output_folder import RECORD, OutputFolder

pytestmark = [
    pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc"),
    pytest.mark.usefixtures("blank_pages"),
]
ONE = {"1": AWKWARD}


def test_every_kind_of_question_is_copied():
    """One test, since the workers that share the suite would each build a shared exam again."""
    manifest = read_manifest(build_mixed_exam(Path.cwd()))
    [stored] = manifest.papers
    paper, columns = stored.read(), [column for column, _, _ in stored.blanks()]
    for program in ("word", "latex"):
        said = run(f"export {program} exam --out {program}")
        assert "do not change the marking" in said
        assert re.findall("Note: (.{21})", said) == ["The formula $a^^5cb$ "]
    check_word(Word("word/papers/exam.docx"), Word("word/keys/key.docx"), paper, columns)
    check_latex(source("latex/papers/exam.tex"), source("latex/keys/key.tex"), paper, columns)


def test_only_the_keys_copy_has_titles_that_are_left_out_and_labels():
    run("exam --families cohen-kappa --no-titles --out exam")
    run("export word exam --out word")
    asked, key = Word("word/papers/exam.docx").text(), Word("word/keys/key.docx").text()
    for words in ("1. Cohen", "(compute)", "compute 100%"):
        assert (words in asked, words in key) == (False, True)


def check_word(asked, key, paper, columns):
    assert asked.find("//w:r[w:rPr/w:rStyle/@w:val='ColumnName']/w:t/text()") == columns
    assert f"Paper {paper.code} · {AWKWARD}" in asked.text("word/footer1.xml")
    for shown in (
        AWKWARD,
        "Part #1",
        "costs $3 and a miss costs $70, so 2*3*4",
        "::: Then",
        "print(row @ w, `a` | b)",
        "Which is right? Tick one. [1.25]",
        "[bonus: 1]",
        "Formula sheet",
        "0.9750",
    ):
        assert shown in asked.text()
    assert asked.find("//m:oMathPara")
    boxed = "//w:tc[w:tcPr/w:tcBorders]//w:r[w:rPr/w:rStyle/@w:val='ColumnName']/w:t/text()"
    assert columns[0] in asked.find(boxed)
    # No page ends between an exercise's heading and its first part, or between two options.
    body = asked.find("/w:document/w:body/*")
    styles = [each.xpath("string(w:pPr/w:pStyle/@w:val)", namespaces=NAMESPACES) for each in body]
    heading = styles.index("Heading2")
    options = [at for at, style in enumerate(styles[:-1]) if style == styles[at + 1] == "Option"]
    assert options
    for place in [*range(heading, styles.index("Part")), *options]:
        loose = "descendant-or-self::w:p[not(w:pPr/w:keepNext)]"
        assert not body[place].xpath(loose, namespaces=NAMESPACES)
    assert key.find("//m:f")
    assert asked.find("//w:pStyle[@w:val='WorkingSpace']")
    # Both have the logo, the plot and the disc; the paper an option's too, and the key the proof's.
    figures = [block for each in paper.exercises for block in each.blocks if block.figure]
    assert figures
    assert [len(each.find("//w:drawing")) for each in (asked, key)] == [4, 4 + len(figures)]
    first = paper.exercises[0].parts[-1]
    for secret in (accepted_range(first.blanks[0]), "If they wrote", "If they chose", "induction"):
        assert secret in key.text()
        assert secret not in asked.text()
    assert "assumes that the claim is true" in key.text()
    for document in (asked, key):
        used = document.find("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
        assert set(used) <= set(document.find("//w:style/@w:styleId", "word/styles.xml"))


def check_latex(asked, key, paper, columns):
    assert r"\documentclass[a4paper]{exam}" in asked
    assert r"\documentclass[a4paper,answers]{exam}" in key
    parts = [part for exercise in paper.exercises for part in exercise.parts]
    expected = [("bonus" * part.is_bonus, f"{part.points:g}") for part in parts]
    for each in (asked, key):
        assert re.findall(r"\\(bonus)?part\[(.*?)\]", each) == expected
        assert each.count(r"\titledquestion{") == len(paper.exercises)
        assert r"\textbackslash input\{x\} 50\% \& \$" in each
        assert not re.search(r"\\input|\^\^", each)
    named = re.findall(r"\\(?:answerbox(?:es)?\[\w+\]|asked|columnname)\{(.*?)\}", asked)
    assert named == columns
    assert r"\workingspace{150mm}" in asked
    assert r"\displaystyle" in key
    assert asked.count(r"\begin{EnvFullwidth}") == 1  # a page cannot break inside one
    assert (asked.count(r"\begin{solution}"), key.count(r"\begin{solution}")) == (0, len(parts))
    for folder, each in (("papers", asked), ("keys", key)):
        assert set(re.findall(r"\{pictures/(.*?)\}", each)) == {
            *names_in(f"latex/{folder}/pictures")
        }


@pytest.mark.parametrize(
    "tex",
    [
        r"\input{x}",
        r"a^^5cinput x",
        r"\csname input\endcsname",
        r"\begin{input}{x}",
        r"\begin {input}",
        r"\directlua{x}",
        r"\def\a{b}",
        r"\in\nonumber\end{document}",
        r"\label{{{\input{x}}}}",
    ],
)
def test_a_formula_can_only_set_maths(tex):
    assert portable(tex) is None


@pytest.mark.parametrize(
    ("tex", "written"),
    [
        (r"\in\begin{equation}put", r"\in put"),
        (r"\begin{gather*}a\\b\end{gather*}", r"\begin{gathered}a\\b\end{gathered}"),
        (r"a &= b \tag{2}", r"\begin{aligned}a &= b \qquad\text{(2)}\end{aligned}"),
        (r"5% \text{a_b & $c_d$}", r"5\% \text{a\_b \& $c_d$}"),
        (r"\bm{w} \lt 1" + "\\", r"\boldsymbol{w} < 1{}"),
        (r"\notag", "{}"),
    ],
)
def test_a_formula_is_respelled_for_latex(tex, written):
    assert portable(tex) == written


@pytest.mark.parametrize(
    ("tex", "written"),
    [
        (r"f(x) + (-3.4", r"f(x) + \text{(}-3.4"),
        (r"\times 2) \sqrt[3]{x}", r"\times 2\text{)} \sqrt[3]{x}"),
        (r"\left(0, 1\right] \text{(}", r"\left(0, 1\right] \text{(}"),
    ],
)
def test_a_piece_of_a_formula_has_no_open_bracket_for_word(tex, written):
    assert with_lone_brackets_as_text(tex) == written


def test_a_paper_is_made_only_from_a_view_and_keeps_the_letters_of_its_parts(toys):
    homework("--families apples", ONE)
    manifest, pandoc = read_manifest(Path("hw")), find_pandoc("latex")
    paper, design = manifest.papers[0].read(), replace(manifest.header.design, layout="compact")
    with pytest.raises(TypeError, match="no answers"):
        paper_copy(paper, design, pandoc, {})
    view = paper_view(paper)
    [exercise] = view.exercises
    moved = replace(exercise, parts=[replace(exercise.parts[0], label="c")])
    tex = paper_copy(replace(view, exercises=[moved]), design, pandoc, {}).content.decode()
    assert "\\setcounter{partno}{2}\n\\part[" in tex
    assert "booklet" in tex
    assert "workingspace" not in tex


def test_a_quick_round_in_bengali():
    homework("--format quick --families cohen-kappa --lang bn", {"1": "রহিম"})
    run("export latex hw --out tex")
    [paper] = map(source, Path("tex/papers").glob("*.tex"))
    assert re.search(r"\\numerals\{০১.*রহিম.*\\question\[[০-৯]\] .*\\answerbox", paper)
    assert "NotoSerifBengali-Regular.ttf" in names_in("tex/papers/fonts")


def test_one_student_is_copied_and_edits_are_kept(toys):
    homework("--families apples --fillable", {"1": "Ada", "2": "Ben"})
    assert "Only the PDFs have form fields" in run("export latex hw --out tex --student 2")
    assert [each.as_posix() for each in sorted(Path("tex").glob("*/*.tex"))] == [
        "tex/keys/2_Ben.tex",
        "tex/papers/2_Ben.tex",
    ]
    Path("tex/papers/mlgen.sty").write_text("ours")
    homework("--families apples --fillable", {"1": "Ada"})
    said = run("export latex hw --out tex")
    assert "mlgen.sty has been edited" in said
    assert re.search("not of the present papers: .*2_Ben", said)
    Path("tex/keys/1_Ada.tex").write_text("mine")
    assert "1_Ada.tex exists already" in refusal("export latex hw --out tex")
    assert Path("tex/keys/1_Ada.tex").read_text() == "mine"
    assert Path("tex/papers/mlgen.sty").read_text() == "ours"
    assert "No paper has the id" in refusal("export latex hw --out tex --student 9")
    for taken in ("hw", "hw/papers", "hw/marks/word"):
        assert "new folder" in refusal(f"export word hw --out {taken}")


def test_a_named_copy_has_its_own_time(toys):
    Path("needs.csv").write_text("id,name,extra time,large print\n7,Ada,50%,yes\n")
    run("exam --families apples --roster needs.csv --duration 60 --out exam")
    assert "large print (7)" in run("export latex exam --out tex")
    assert "90 minutes" in source("tex/named-copies/7_Ada.tex")
    assert "60 minutes" in source("tex/papers/exam.tex")


def test_a_folder_knows_what_it_wrote():
    OutputFolder(Path("out")).write("a", b"first")
    assert (
        Path("out", RECORD).read_text()
        == (Path(__file__).parents[1] / "samples/mlgen-written").read_text()
    )
    OutputFolder(Path("out")).write("a", b"second")
    assert Path("out/a").read_bytes() == b"second"
    Path("out", RECORD).write_text("2\n")
    with pytest.raises(MlgenError, match="newer mlgen"):
        OutputFolder(Path("out"))


def test_a_department_keeps_its_styles_and_page(toys):
    w = f'xmlns:w="{NAMESPACES["w"]}"'
    with zipfile.ZipFile("ours.docx", "w") as archive:
        archive.writestr(
            "word/styles.xml",
            f'<w:styles {w}><w:style w:type="paragraph" w:styleId="Standard">'
            '<w:name w:val="Normal"/></w:style><w:style w:type="paragraph" w:styleId="Titel">'
            '<w:name w:val="Title"/><w:rPr><w:color w:val="AA0000"/></w:rPr></w:style></w:styles>',
        )
        archive.writestr(
            "word/document.xml",
            f'<w:document {w}><w:body><w:sectPr><w:pgSz w:w="9999" w:h="15000"/></w:sectPr>'
            "</w:body></w:document>",
        )
    homework("--families apples", ONE)
    run("export word hw --out word --reference ours.docx")
    [paper] = map(Word, Path("word/papers").iterdir())
    assert paper.find("//w:pStyle[@w:val='Titel']")
    assert paper.find("//w:pgSz/@w:w") == ["9999"]
    assert paper.find("//*[@w:styleId='Titel']//w:color/@w:val", "word/styles.xml") == ["AA0000"]
    assert paper.find("//*[@w:styleId='Part']/w:basedOn/@w:val", "word/styles.xml") == ["Standard"]
    assert AWKWARD in paper.text()
    assert read_manifest(Path("hw")).papers[0].header.code in paper.text()
    assert "as a Word document" in refusal("export word hw --out word --reference class.csv")


def test_widths_follow_the_reference_s_page():
    run("exam --seed 1 --families two-proportion-z-test --out exam")
    run("export word exam --out first")
    usual = Word("first/papers/exam.docx")
    with zipfile.ZipFile("narrow.docx", "w") as archive:
        for name, part in usual.parts.items():
            archive.writestr(name, re.sub(rb'w:(left|right)="1020"', rb'w:\1="1800"', part))
    run("export word exam --out second --reference narrow.docx")
    paper, line = Word("second/papers/exam.docx"), 11906 - 2 * 1800
    assert paper.find("//*[@w:styleId='Heading2']//w:tab/@w:pos", "word/styles.xml") == [str(line)]
    boxes = paper.find("//w:tbl[.//w:tcBorders]")[0]
    widths = boxes.xpath("w:tblGrid/*/@w:w", namespaces=NAMESPACES)
    assert sum(map(int, widths)) == pytest.approx(line, abs=10)
    assert paper.find("//w:r[w:t='0.5398']/w:rPr/w:sz/@w:val") == ["17"]


def test_a_copy_as_the_reference_does_not_pass_on_its_name(toys):
    homework("--families apples", {"1": "Ada", "2": "Ben"})
    run("export word hw --out first --student 1")
    run("export word hw --out second --student 2 --reference first/papers/1_Ada.docx")
    paper = Word("second/papers/2_Ben.docx")
    assert paper.text("word/footer1.xml").startswith("Ben · 2 · Paper")
    assert not any(b"Ada" in part for part in paper.parts.values())


def test_a_missing_or_old_pandoc_is_named(toys, monkeypatch):
    homework("--families apples", ONE)
    monkeypatch.setenv("PATH", os.fspath(Path.cwd()))
    assert re.search("(?s)not found.*apt install pandoc", refusal("export word hw --out word"))
    Path("pandoc").write_text("#!/bin/sh\necho pandoc 2.9.2.1\n")
    Path("pandoc").chmod(0o755)
    assert re.search("(?s)2.17 or later.*brew install", refusal("export word hw --out word"))
    assert not Path("word").exists()
