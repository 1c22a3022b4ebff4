import openpyxl
import pytest

from mlgen.marking.inputs.headings import column_named
from mlgen.marking.inputs.table import read_table
from mlgen.support.errors import MlgenError

HEADER = ["id", "1a", "1b"]
ADA = ["007", 0.5, 2]


@pytest.fixture
def read(tmp_path):
    def submissions(*lines):
        if isinstance(lines[0], openpyxl.Workbook):
            lines[0].save(path := tmp_path / "answers.xlsx")
        else:
            (path := tmp_path / "answers.csv").write_text("\n".join(lines), "utf-8")
        return read_table(path)

    return submissions


def book(*sheets, merged=()):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for number, rows in enumerate(sheets, 1):
        sheet = workbook.create_sheet(f"Sheet{number}")
        for row in rows:
            sheet.append(row)
    for cells in merged:
        workbook["Sheet1"].merge_cells(cells)
    return workbook


@pytest.mark.parametrize(
    ("name", "headings"),
    [
        ("1a", "1a|1A|01a|1.a|1 a|1-a|1_a|1(a)|1. a)|1) a)|Q1a: kappa|901: 1a|১ক|প্রশ্ন ১(ক)"),
        ("1a", "Pregunta 1a|Aufgabe 1 a)|Exercise 1, part a|Question 1 [a]|第1题(a)|Вопрос 1a"),
        ("1a", "1a (2 points)|1a: F1 score|1a. 95% interval|1a: 2|1a i.e. kappa|1a 2 decimals"),
        ("1b.2", "1b.2|1b_2|1b 2|1b-2|1b2|1b(2)|1b(ii)|1b ii|1.b.ii|Q1(b).2: mean|1b (ii) mean"),
        (None, "1a accept|1b.2 accept|1a [Score]|1a: kappa [Feedback]|1a points|1a (marks)"),
        (None, "Points - 1a|Puntos: 1a|Points 1a|Room 2b|1. A coin is tossed|1st|1.0|id|21B1234"),
    ],
)
def test_headings_of_answers(name, headings):
    listed = headings.split("|")
    assert {each: column_named(each) for each in listed} == dict.fromkeys(listed, name)


def test_every_row_is_kept_with_its_empty_cells(read):
    ada, sam = read(
        "Week 1", "ID,Student ID,name,1a,1b", "k9,007,Ada,0.5,", "ID,Student ID,name,1a,1b", ",8"
    )
    assert (ada.place, ada.ids, ada.name) == ("answers.csv, row 3", ["007", "k9"], "Ada")
    assert (ada.answers, ada.time) == ({"1a": "0.5", "1b": ""}, None)
    assert (sam.ids, sam.filled) == (["8", ""], {})


def test_points_in_brackets_are_no_blank_s_number(read):
    (ada,) = read("id,1a (2),1b (1),1b (2)", "007,x,y,z")
    assert ada.answers == {"1a": "x", "1b.1": "y", "1b.2": "z"}


@pytest.mark.parametrize(
    "about",
    [
        "ID,Start time,Completion time,Email,Name",
        "Id,Hora de inicio,Hora de finalización,Correo electrónico,Nombre",
        "ID,開始時刻,完了時刻,メール,名前",
    ],
)
def test_microsoft_forms(read, about):
    eva, anonymous = read(
        f"{about},Email2,ID2,1a,Punkte – 1a",
        "1,1/10/26 10:00,1/10/26 10:01,eva@x.org,Eva,typed@x.org,3,0.5,0",
        "2,1/10/26 10:00,1/10/26 10:02,anónimo,,ana@x.org,1,0.7,0",
    )
    assert (eva.ids, eva.accounts, eva.sequence) == (["3"], ["eva@x.org", "typed@x.org"], 1)
    assert (eva.time, eva.answers) == ("1/10/26 10:01", {"1a": "0.5"})
    assert anonymous.accounts == ["", "ana@x.org"]


@pytest.mark.parametrize("heading", ["#", "No.", "Nr", "S/N", "Response ID", "Id"])
def test_a_counter_is_no_id(read, heading):
    assert read(f"{heading},Student ID,1a", "1,2,x", "2,1,y")[0].ids == ["2"]
    assert read(f"{heading},Zeit,Email,1a", "1,1/10/26 10:00,a@x.org,y")[0].ids == []


def test_small_ids_are_still_ids(read):
    assert read("id,name,1a", "1,Ada,x", "2,Sam,y")[1].ids == ["2"]
    assert read("Timestamp,ID,1a", "1/10/26 10:00,1,x")[0].ids == ["1"]


def test_google_forms_in_a_language_that_has_no_known_headings(read):
    (ada,) = read(
        "Muhuri wa muda,Anwani,1a: kappa,1a: kappa [Alama],1a: kappa [Maoni],Teacher's email",
        "21/10/2026 12:00:00,ada@x.org,0.5,0 / 1,,prof@x.org",
    )
    assert (ada.accounts, ada.answers) == (["ada@x.org"], {"1a": "0.5"})
    assert (ada.time, ada.day_first) == ("21/10/2026 12:00:00", True)


def test_an_email_collected_in_a_later_column_comes_first(read):
    (ada,) = read("Timestamp,Your email,1a,Email Address", "1/2/26 9:00,typed@x.org,1,ada@x.org")
    assert ada.accounts == ["ada@x.org", "typed@x.org"]


def test_canvas_student_analysis(read):
    (ada,) = read(
        "name,id,sis_id,section,section_id,submitted,attempt,901: 1a,1.0,902: 1b,1.0,score",
        "Ada Bell,11,700001,A,5,2026-09-25 20:00:00 UTC,2,0.5,0,yes,0,0",
    )
    assert (ada.ids, ada.paper, ada.sequence) == (["700001", "11"], "", 2)
    assert (ada.time, ada.answers) == ("2026-09-25 20:00:00 UTC", {"1a": "0.5", "1b": "yes"})


def test_names_alone_are_enough(read):
    assert read("Last name,First name,1a", "Bell,Ada,1")[0].name == "Ada Bell"


@pytest.mark.parametrize(
    "heading",
    [
        *("paper", "Version", "Form", "Exam version", "Which version did you get?", "Paper code"),
        *("Variante", "Gruppe", "Versión del examen", "Test form", "Version (A or B)", "Вариант"),
    ],
)
def test_headings_of_the_paper(read, heading):
    assert read(f"id,{heading},1a", "007,B,1")[0].paper == "B"


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Group", "B"),
        ("Section", "B"),
        ("Gruppe", "Mo 10"),
        ("Form", "10B"),
        ("Python version", "3"),
    ],
)
def test_a_class_s_group_is_no_version(read, heading, cell):
    assert read(f"id,{heading},1a", f"007,{cell},1")[0].paper == ""


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no header"),
        ("who,1a|007,1", "no header"),
        ("who,1a,1b|007,1,2", "whose they are"),
        ("id,1a,Q1a|007,1,2", "two columns for 1a"),
        ("id,1a,1a accept|007,1,0.9 to 1.1", "marking sheet"),
        ("id,1a,1b|007,0,49,0,5", "row 2 has more cells"),
        ("id,1a,1b,,|007,1,2,,|008,0,49,2,", "row 3 has more cells"),
        ("id,1a,1b|007,1,2|008,0,49,", "row 3 has more cells"),
        ("id,1a,1b|008,0,49,", "row 2 has more cells"),
        ("id,1a,,1b|007,1,2,3", "row 2, column 3 has no heading"),
        ("id,1a,1b|007,1,2|id,1b,1a|008,2,1", "row 3, column 1 begins a second header"),
        ("id,1a,1b|007,1,2|,2a,2b|007,2,1", "row 3, column 1 begins a second header"),
    ],
)
def test_a_bad_table_is_refused(read, text, complaint):
    with pytest.raises(MlgenError, match=complaint):
        read(*text.split("|"))


def test_harmless_extras_are_read(read):
    assert len(read("id,1a,1b", "007,1,2,", "008,3,4,")) == 2
    assert read(",id,1a", "0,007,1")[0].ids == ["007"]
    assert read("id,name,1a,1b", "007,Student,2x,3x")[0].answers == {"1a": "2x", "1b": "3x"}


def test_each_sheet_of_answers_is_read(read):
    workbook = book([["Notes"]], [HEADER, ADA], [["1b", "id"], [3, "008"]], [HEADER])
    workbook["Sheet4"].sheet_state = "hidden"
    found = [(each.sheet, each.ids, each.answers["1b"]) for each in read(workbook)]
    assert found == [("Sheet2", ["007"], "2"), ("Sheet3", ["008"], "3")]


@pytest.mark.parametrize("ids", [("id", None), (None, "id")])
def test_an_exercise_merged_over_its_parts(read, ids):
    upper, lower = [ids[0], "Exercise 1", None, "Q2", "Total"], [ids[1], "a", "(b)", "a"]
    (ada,) = read(book([upper, lower, ["007", 1, 2, 3, 9]], merged=["B1:C1"]))
    assert (ada.ids, ada.answers) == (["007"], {"1a": "1", "1b": "2", "2a": "3"})


def test_hidden_columns_are_read_and_faults_elsewhere_do_not_matter(read):
    workbook = book([[*HEADER, "total", "mean"], [*ADA, "=B2+C2", "#DIV/0!"]])
    workbook["Sheet1"].column_dimensions["B"].hidden = True
    assert read(workbook)[0].answers == {"1a": "0.5", "1b": "2"}


@pytest.mark.parametrize(
    ("workbook", "complaint"),
    [
        (book([HEADER, ["007", 1, "=24/49"]]), "Sheet1!C2 is a formula with no stored value"),
        (book([HEADER, ADA, ["=A2+1"]]), "Sheet1!A3 is a formula"),
        (book([HEADER, ["007", "#NAME?", 1]]), "Sheet1!B2 holds the error #NAME"),
        (book([HEADER, [*ADA, 3]], merged=["C1:D1"]), "Sheet1!D2 has no heading"),
        (book([HEADER, ADA, ["008", None, 1]], merged=["B2:B3"]), "Sheet1!B3 is merged"),
        (book([HEADER, ADA], merged=["B2:C2"]), "Sheet1!B2 is merged across"),
        (book([HEADER, ADA], [["008", 1, 2]]), "Sheet2!A1 seems to begin more answers"),
        (book([HEADER, ADA], [["who", "1a", "1b"], ADA]), "Sheet2!A1: these answers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_workbook_is_refused_by_cell(read, workbook, complaint):
    with pytest.raises(MlgenError, match=complaint):
        read(workbook)


def test_hidden_answers_are_neither_dropped_nor_used(read):
    workbook = book([HEADER, ADA, ADA], [HEADER, ADA])
    workbook["Sheet2"].sheet_state = "hidden"
    with pytest.raises(MlgenError, match="hidden sheet 'Sheet2'"):
        read(workbook)
    workbook["Sheet1"].row_dimensions[3].hidden = True
    with pytest.raises(MlgenError, match="Sheet1!A3 is in a hidden row"):
        read(workbook)
