import re
from pathlib import Path

import pikepdf
import pytest

from helpers.command_line import CLASS, bookmarks, homework, names_in, pages, papers, table, text
from mlgen.assignment.file_names import folder_name, slug
from mlgen.render import names

pytestmark = pytest.mark.usefixtures("toys")
SECRET = "a-seed-nobody-should-see"


def fonts(path):
    with pikepdf.open(path) as pdf:
        described = (each for each in pdf.objects if isinstance(each, pikepdf.Dictionary))
        return {str(each.FontName) for each in described if "/FontName" in each}


def test_awkward_ids_and_names_get_safe_distinct_files_and_stay_text():
    awkward = {
        "../../up": "a/b\\c",
        "a.b": "Twin",
        "A-B": "twin",
        ".9.": "Dot.",
        "con": "",
        "x" * 200: "W" * 200,
        "7": "<b>Bo</b> & {{ 1 + 1 }} $x$",
        "=1+1": '=HYPERLINK("x")',
    }
    homework("--families apples", awkward)
    written = names_in("hw/papers")
    assert len({name.lower() for name in written}) == len(awkward)
    assert all(re.fullmatch(r"[A-Za-z0-9][\w-]{0,90}\.pdf", name, re.ASCII) for name in written)
    assert "con.pdf" not in written
    assert names_in(".") == ["class.csv", "hw"]
    assert awkward["7"] in text("hw/print/papers.pdf")
    assert awkward["7"] in text("hw/print/marking-sheet.pdf")
    for path in ("hw/responses.csv", "hw/print/marking-sheet.csv"):
        assert not any(cell.startswith("=") for row in table(path) for cell in row.values())


def test_file_names_keep_every_letter_of_a_name():
    assert slug("Đặng Łukasz O'Neil") == "Dang-Lukasz-ONeil"
    assert slug("Иван") == "Ivan"
    assert folder_name("../Неделя 1") == "неделя-1"
    assert folder_name("NUL") != "nul"


@pytest.mark.parametrize("style", ["worked", "quick"])
def test_a_paper_holds_no_answer_and_no_seed(style):
    homework(f"--families apples,pears --seed {SECRET} --format {style}", {"001": "Ada"})
    assert names_in("hw/papers") == ["001_Ada.pdf"]
    exercises = papers()["001"]["exercises"]
    answers = [str(part["answer"]) for each in exercises for part in each["parts"]]
    assert all(answer in text("hw/keys/001_Ada.pdf") for answer in answers)
    for path in ("hw/papers/001_Ada.pdf", "hw/print/papers.pdf"):
        with pikepdf.open(path) as pdf:
            assert not pdf.attachments
            metadata = pdf.Root.Metadata.read_bytes().decode() if "/Metadata" in pdf.Root else ""
            entries = (each for each in pdf.objects if isinstance(each, pikepdf.Dictionary))
            labels = [v for each in entries for v in each.values() if isinstance(v, pikepdf.String)]
            everything = " ".join([text(path), metadata, *map(str, labels)])
        assert str(exercises[0]["given"]["first"]) in everything
        assert not any(each in everything for each in [*answers, SECRET, "Counts add up"])


def test_every_page_says_whose_it_is():
    homework("--families apples --count 5", {"007": "Ada Okafor"})
    for kind in ("papers", "keys"):
        printed = pages(f"hw/{kind}/007_Ada-Okafor.pdf")
        assert len(printed) > 1
        for number, page in enumerate(printed, 1):
            assert re.search(rf"Ada Okafor\W+007\W+Paper {papers()['007']['code']}", page)
            assert f"Page {number} of {len(printed)}" in page


def test_merged_files_are_bookmarked_and_start_each_student_on_a_new_sheet():
    homework("--families apples")
    titles = [f"{id} {name}" for id, name in CLASS.items()]
    for kind, length in (("papers", 1), ("keys", 2)):
        singles = [pages(Path("hw", kind, name)) for name in names_in(f"hw/{kind}")]
        assert {len(each) for each in singles} == {length}
        assert pages(f"hw/print/{kind}.pdf") == [p for each in singles for p in [*each, ""][:2]]
        assert bookmarks(f"hw/print/{kind}.pdf") == list(zip(titles, (0, 2, 4), strict=True))


def test_the_marking_sheet_has_each_students_answers(monkeypatch):
    monkeypatch.setattr("mlgen.assignment.staging._PAPERS_A_SHEET", 2)
    homework("--families apples")
    rows, sheet = table("hw/print/marking-sheet.csv"), text("hw/print/marking-sheet.pdf")
    for row, (id, paper) in zip(rows, papers().items(), strict=True):
        total = sum(paper["exercises"][0]["given"].values())
        assert (row["id"], row["paper"]) == (id, paper["code"])
        assert [row["1a"], row["1b"], row["1c"]] == [str(total * n) for n in (1, 2, 7)]
        assert re.search(rf"{paper['code']} 1a {total}\S* 1b {2 * total}", sheet)


def test_bengali_vietnamese_and_cyrillic_names_need_only_the_shipped_fonts():
    world = {"1": "আব্দুর রহমান", "2": "Nguyễn Thị Đặng", "3": "Їжак Фёдорова", "4": "Zoë Łęcka"}
    assert "Note" not in homework("--families apples", world)
    assert all("mlgen" in font or "STIX" in font for font in fonts("hw/print/papers.pdf"))
    assert any("bengali" in font for font in fonts("hw/print/papers.pdf"))
    assert all(world[id] in text("hw/print/papers.pdf") for id in "234")


def test_a_name_that_no_font_has_gets_a_line_to_write_on():
    report = homework("--families apples", {"001": "Ada", "002": "Ben \U0010fffd"})
    assert "name of 002" in report
    assert "U+10FFFD" in report
    paper = text("hw/papers/002_Ben.pdf")
    assert "Name ID: 002" in paper
    assert "Ben" not in paper


def test_installing_the_font_and_running_again_prints_the_name(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(names, "printable", str.isascii)
        patch.setattr(names, "_shipped_letters", lambda: frozenset(range(128)))
        report = homework("--families apples", {"1": "Иван", "2": "Ada", "3": "Олег"})
    assert report.count("Install") == 1
    assert "name of 1, 3" in report
    assert "Иван" not in text("hw/print/papers.pdf")
    assert "2 rendered" in homework("", {"1": "Иван", "2": "Ada", "3": "Олег"})
    assert "Иван" in text("hw/print/papers.pdf")
    assert "Иван" in text("hw/print/marking-sheet.pdf")


@pytest.mark.parametrize(
    ("name", "font"), [("王小明", "Noto Sans CJK"), ("محمد", "Noto Sans Arabic")]
)
def test_the_notice_names_the_font_to_install(name, font, monkeypatch):
    monkeypatch.setattr(names, "printable", str.isascii)
    assert f"Install {font}" in homework("--families apples", {"1": name})
